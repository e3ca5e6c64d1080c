"""Names of the packages below that belong to the federation's public API."""

from crossvoc.core_vectors.parallel import cores as cores
from crossvoc.core_vectors.parallel import keep_running as keep_running
from crossvoc.core_vectors.term_vector import Relation as Relation
from crossvoc.core_vectors.text.languages import language_code as language_code
from crossvoc.files.errors import CrossvocError as CrossvocError
from crossvoc.files.errors import InputError as InputError
from crossvoc.files.errors import Notes as Notes
from crossvoc.files.errors import UsageError as UsageError
from crossvoc.files.errors import counted as counted
from crossvoc.files.writing import csv_text as csv_text
from crossvoc.files.writing import write_atomically as write_atomically
from crossvoc.sources.record import Record as Record
