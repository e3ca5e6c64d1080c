"""Language codes as people write them."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

# The ISO 639-1 code, then ISO 639-2 codes (library and terminology), retired codes and names.
_SPELLINGS = """
af afr afrikaans; am amh amharic; ar ara arb arabic arabisch العربية; az aze azerbaijani;
be bel belarusian; bg bul bulgarian български; bn ben bengali; bo tib bod tibetan; br bre breton;
bs bos bosnian; ca cat catalan català; cs cze ces czech tschechisch čeština; cy wel cym welsh;
da dan danish dänisch dansk; de ger deu german deutsch allemand tedesco alemán duits;
el gre ell greek griechisch ελληνικά; en eng english englisch anglais inglese inglés engels;
eo epo esperanto; es spa spanish castilian spanisch español espanol espagnol spagnolo;
et est estonian eesti; eu baq eus basque euskara; fa per fas pes persian farsi فارسی;
fi fin finnish finnisch suomi; fo fao faroese; fy fry frisian;
fr fre fra french französisch français francais francese francés; ga gle irish gaeilge;
gd gla gaelic; gl glg galician galego; gu guj gujarati; ha hau hausa; he heb iw hebrew עברית;
hi hin hindi हिन्दी; hr hrv scr croatian hrvatski; hu hun hungarian ungarisch magyar;
hy arm hye armenian; id ind in indonesian; is ice isl icelandic íslenska;
it ita italian italienisch italiano italien; ja jpn jp japanese jap japanisch 日本語;
ka geo kat georgian; kk kaz kazakh; km khm khmer; kn kan kannada; ko kor korean 한국어;
ku kur kurdish; ky kir kyrgyz; la lat latin latein; lb ltz luxembourgish; lo lao;
lt lit lithuanian lietuvių; lv lav latvian latviešu; mi mao mri maori; mk mac mkd macedonian;
ml mal malayalam; mn mon mongolian; mr mar marathi; ms may msa malay; mt mlt maltese;
my bur mya burmese; ne nep nepali; nl dut nld dutch flemish niederländisch nederlands;
no nor nb nob nn nno norwegian norwegisch norsk bokmål nynorsk; oc oci occitan; pa pan punjabi;
pl pol polish polnisch polski; ps pus pashto; pt por portuguese portugiesisch português portugues;
rm roh romansh; ro rum ron mo romanian română; ru rus russian russisch русский; sa san sanskrit;
se sme; si sin sinhala; sk slo slk slovak slovenčina; sl slv slovenian slovene slovenščina;
so som somali; sq alb sqi albanian; sr srp scc serbian srpski српски; st sot sesotho;
sv swe swedish schwedisch svenska; sw swa swahili; ta tam tamil; te tel telugu; th tha thai ไทย;
tl tgl fil tagalog filipino; tr tur turkish türkisch türkçe; uk ukr ukrainian українська;
ur urd urdu; uz uzb uzbek; vi vie vietnamese; xh xho xhosa; yi yid ji yiddish; yo yor yoruba;
zh chi zho cmn chinese mandarin chinesisch 中文; zu zul zulu
"""
_ENTRIES = {entry[0]: tuple(entry) for entry in map(str.split, _SPELLINGS.split(";"))}
_CODES = {spelling: code for code, entry in _ENTRIES.items() for spelling in entry}


@lru_cache(maxsize=1024)
def language_code(written: str) -> str:
    """The two-letter code of a language. An unknown code comes back in lower case.

    >>> {language_code(w) for w in ["DE", "ger", "deu", "de-CH", "de_DE.UTF-8", "German"]}
    {'de'}
    >>> language_code("http://id.loc.gov/vocabulary/iso639-2/fre"), language_code("GSW-CH")
    ('fr', 'gsw')
    """
    tag = unicodedata.normalize("NFKC", written).strip().lower()
    if "://" in tag:
        tag = tag.rstrip("/").rpartition("/")[2]
    primary = re.split(r"[-_.,;(\s]", tag, maxsplit=1)[0]
    return _CODES.get(primary, primary if re.fullmatch(r"[a-z]{2,3}[-_]\S+", tag) else tag)


def misspelt_language(written: str) -> str:
    """The name that an unknown one is a slip away from, or else "".

    >>> [misspelt_language(each) for each in ("Englsh", "english", "sorbian", "gsw")]
    ['english', '', '', '']
    """
    code = language_code(written)
    return "" if code in _CODES else "".join(get_close_matches(code, _CODES, 1, cutoff=0.9))


def language_spellings(written: str) -> tuple[str, ...]:
    """The codes, then the names, under which a catalogue may keep a language.

    >>> language_spellings("de")[:4], language_spellings("gsw")
    (('de', 'ger', 'deu', 'german'), ('gsw',))
    """
    code = language_code(written)
    return _ENTRIES.get(code, (code,))
