"""The documents' language and country."""

from collections.abc import Callable

from fieldmark.app.window import parts
from fieldmark.app.window.planning.frame import Form, chooser, offer
from fieldmark.review.planning import languages
from fieldmark.review.translation import _


class LanguageRows:
    def __init__(self, form: Form, locale: str, chosen: Callable[[str], object]) -> None:
        self.locale, self._chosen = locale, chosen
        self.language, self.country = chooser({}, self._take_language), chooser({}, self._take)
        self._example = parts.label(scale=0.9, tone="faint")
        form.add(_("Language of the documents"), self.language)
        form.add(_("Their country"), self.country)
        form.addRow(self._example)
        language = languages.language_of(locale)
        offer(self.language, languages.languages(), language)
        self._show(language)

    def _show(self, language: str) -> None:
        countries = languages.countries(language)
        offer(self.country, countries if self.locale in countries else {self.locale: _("Any")} | countries, self.locale)
        self._example.setText(languages.example(self.locale))

    def _take_language(self, language: str) -> None:
        self._take(languages.usual_locale(language))
        self._show(language)

    def _take(self, locale: str) -> None:
        self.locale = locale
        self._example.setText(languages.example(locale))
        self._chosen(locale)
