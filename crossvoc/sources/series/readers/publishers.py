"""The agencies whose plain tables are known by their headers, with what their formats specify.

The general rules read these tables too. An entry adds what no cell says: who published it, the
decimal mark, and the meaning of terse or misleading headers.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from crossvoc.files.tables import header_key
from crossvoc.thesauri.places import currency_name


@dataclass(frozen=True)
class Publisher:
    agency: str = ""
    link: str = ""
    dataset: str = ""
    signs: tuple[str, ...] = ()
    """It is known by all the headers or labels of any one of these lists."""
    mentions: str = ""
    """Or by this pattern in the lines around the table."""
    marks: str = "."
    region: str = ""
    title: str = ""
    blanks: tuple[str, ...] = ("",)
    """What it writes in a column that does not apply to a series."""
    bookkeeping: str = ""
    """The headers of columns that say nothing about the figures."""
    renamed: Mapping[str, str] = field(default_factory=dict)

    def name_for(self, header: str) -> str:
        """The plain name of a column; "" for bookkeeping."""
        key = header_key(header)
        return "" if key in self.bookkeeping.split() else self.renamed.get(key, header)


WORLD_BANK = Publisher(
    "World Bank",
    "https://data.worldbank.org",
    signs=("countrycode indicatorcode", "countrycode countryname seriescode seriesname"),
    bookkeeping="timecode",
)
FRED = Publisher("FRED", "https://fred.stlouisfed.org", signs=("observationdate",))
EUROSTAT = Publisher(
    "Eurostat",
    "https://ec.europa.eu/eurostat",
    signs=("time geo value flagandfootnotes", "time geo unit value"),
)
DESTATIS = Publisher(
    "Destatis", "https://www-genesis.destatis.de", mentions=r"GENESIS|\(Destatis\)", marks=",."
)
BLS = Publisher(
    "U.S. Bureau of Labor Statistics",
    "https://www.bls.gov/data/",
    signs=("seriesid year period value", "seriesid year jan dec"),
    bookkeeping="label",
)
ECB = Publisher(
    "European Central Bank",
    "https://data.ecb.europa.eu",
    signs=("date timeperiod",),
    mentions="Data Source in SDW",
)
OECD = Publisher(
    "OECD",
    "https://data-explorer.oecd.org",
    signs=("location indicator subject measure frequency", "powercode flagcodes"),
)
BIS = Publisher(
    "Bank for International Settlements",
    "https://data.bis.org",
    signs=("frequency timeperiod referencearea", "freq frequency refarea series"),
    mentions=r"\bBIS [A-Za-z]",
)
EURO_RATES = Publisher(ECB.agency, ECB.link, title="Euro foreign exchange reference rates")
_OF_QUANTITY = ("", "unit", "unitcode", "unitabbr")
INSEE = Publisher(
    "Insee", "https://www.insee.fr", signs=("libellé idbank",), renamed={"codes": "Flag"}
)
_KNOWN = (
    Publisher("IMF", "https://data.imf.org", signs=("countrycode indicatorcode attribute",)),
    INSEE,
    WORLD_BANK,
    FRED,
    DESTATIS,
    BLS,
    ECB,
    Publisher("World Bank", WORLD_BANK.link, mentions=r"^World Bank\b"),
    Publisher(
        "FAO",
        "https://www.fao.org/faostat/",
        "FAOSTAT",
        ("elementcode element item yearcode",),
        bookkeeping="domaincode yearcode monthscode",
        renamed={"domain": "Dataset"},
    ),
    Publisher(
        "UN Comtrade",
        "https://comtradeplus.un.org",
        signs=("reportercode partnercode cmdcode", "reportercode partnercode commoditycode"),
        blanks=("", "0", "0.0"),
        bookkeeping="typecode refperiodid refyear refmonth perioddesc classification isleaf "
        "classificationcode classificationsearchcode isoriginalclassification aggrlevel flag "
        "aggregatelevel isleafcode moscode legacyestimationflag isreported isaggregate",
        renamed={
            "primaryvalue": "Trade value (US$)",
            "cifvalue": "CIF value (US$)",
            "fobvalue": "FOB value (US$)",
            "netwgt": "Net weight (kg)",
            "grosswgt": "Gross weight (kg)",
            "isnetwgtestimated": "Net weight (kg) estimated",
            "isgrosswgtestimated": "Gross weight (kg) estimated",
            **{f"qty{part}": f"Quantity {part}".strip() for part in _OF_QUANTITY},
            **{f"altqty{part}": f"Other quantity {part}".strip() for part in _OF_QUANTITY},
            "isqtyestimated": "Quantity estimated",
            "isaltqtyestimated": "Other quantity estimated",
            "cmdcode": "Commodity Code",
            "cmddesc": "Commodity",
            "customsproccode": "Customs Code",
        },
    ),
    Publisher(
        "IMF",
        "https://www.imf.org/en/Publications/WEO",
        "World Economic Outlook",
        ("subjectdescriptor units scale",),
        bookkeeping="weocountrycode weocountrygroupcode",
        renamed={"iso": "Country Code", "weosubjectcode": "Subject Code"},
    ),
    Publisher(
        "Statistics Canada",
        "https://www150.statcan.gc.ca",
        signs=("refdate geo vector coordinate",),
        bookkeeping="dguid uomid scalarid coordinate terminated",
    ),
    Publisher(
        "Office for National Statistics",
        "https://www.ons.gov.uk",
        signs=("title cdid",),
        region="United Kingdom",
    ),
    Publisher(
        "U.S. Energy Information Administration",
        "https://www.eia.gov",
        signs=("msn yyyymm value", "sourcekey date"),
        mentions="Energy Information Administration",
        bookkeeping="columnorder",
        renamed={"msn": "Series Code", "description": "Series"},
    ),
    Publisher(
        "U.S. Bureau of Economic Analysis",
        "https://www.bea.gov",
        signs=("geofips geoname",),
        bookkeeping="region tablename",
    ),
    OECD,
    BIS,
    Publisher("Our World in Data", "https://ourworldindata.org", signs=("entity code year",)),
    EUROSTAT,
)
# The first letters of a BLS series id name its survey; 0000 is the average of all U.S. cities.
_BLS_SURVEYS = {
    r"AP": "Average price",
    r"C[UW]": "Consumer price index",
    r"WP|PC": "Producer price index",
    r"LN": "Labor force statistics",
    r"CE|SM": "Employment, hours and earnings",
    r"LA": "Local area unemployment statistics",
    r"JT": "Job openings and labor turnover",
    r"CI": "Employment cost index",
    r"EI": "Import and export price indexes",
}
_BLS_NATIONAL = re.compile(r"(AP|C[UW].).0000|WP|PC|LN|CE|EI")


def publisher_of(header: Sequence[str], around: Sequence[Sequence[str]]) -> Publisher:
    """The agency that a table's headers, or the lines around it, point to.

    `around` are the rows above the figures. With no match, a publisher that adds nothing.
    """
    keys = set(map(header_key, [*header, *(cells[0] for cells in around)]))
    text = "\n".join(" ".join(cells[:2]).strip() for cells in around)
    currencies = list(filter(None, header[1:]))
    rates = header[:3] == ["Date", "USD", "JPY"] and "EUR" not in currencies
    if rates and all(map(currency_name, currencies)):
        return EURO_RATES
    for known in _KNOWN:
        signed = any(keys.issuperset(sign.split()) for sign in known.signs)
        if known is EUROSTAT and not {"TIME", "GEO"} <= set(header):
            continue  # in lower case, these are anybody's headers
        if signed or (known.mentions and re.search(known.mentions, text, re.MULTILINE)):
            return known
    return Publisher(marks="")


def bls_survey(id: str) -> tuple[str, str]:
    """The survey that a series id belongs to, and its place if that is the whole country.

    >>> bls_survey("CUUR0000SA0")
    ('Consumer price index', 'United States')
    """
    survey = next((name for start, name in _BLS_SURVEYS.items() if re.match(start, id)), "")
    return survey, "United States" if _BLS_NATIONAL.match(id) else ""
