"""The Python API, which users reach as `fieldmark`. Each command of the command line is one call of it."""

from fieldmark.app.api.documents import Document as Document
from fieldmark.app.api.documents import Measure as Measure
from fieldmark.app.api.documents import Value as Value
from fieldmark.app.api.pages import Page as Page
from fieldmark.app.api.pages import Place as Place
from fieldmark.app.api.pages import Word as Word
from fieldmark.app.api.pages import read as read
from fieldmark.app.api.project import Project as Project
from fieldmark.app.api.project import new as new
from fieldmark.app.api.project import open as open
from fieldmark.app.api.reports import Batch as Batch
from fieldmark.app.api.reports import Finding as Finding
from fieldmark.app.api.reports import RefusedError as RefusedError
from fieldmark.app.api.reports import Report as Report
from fieldmark.extraction.errors import FieldmarkError as FieldmarkError
from fieldmark.extraction.errors import WrongCallError as WrongCallError
