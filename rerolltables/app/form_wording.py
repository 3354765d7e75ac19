"""Word a message for a table's form, where a keyword is a field's label and a column has a menu."""

from rerolltables.app.forms import Form
from rerolltables.errors import SHEET, Remedy, Wording


class FormWording(Wording):
    def __init__(self, form: Form) -> None:
        self._roles = {**form.roles, **form.parts}
        self._labels = {role.removeprefix("axis "): label for role, label in form.roles.items()}
        self._labels |= {field.name: field.label for field in form.fields}
        self._labels |= {"tabletop": "Dice", "use": "The menus over the columns"}

    def keyword(self, keyword: str) -> str:
        return self._labels.get(keyword, keyword)

    def step(self, remedy: Remedy) -> str:
        label = self.keyword(remedy.keyword)
        if remedy.keyword == SHEET:
            return "choose it in the menu of sheets"
        if remedy.keyword == "use":
            name, _, columns = str(remedy.value).partition("=")
            if not remedy.column:
                return "choose that in the menu over its column"
            return f"choose “{self._menu_choice(name, columns, remedy.column)}” over the column {remedy.column}"
        if remedy.column:
            return f"choose “your own” over the column {remedy.column}"
        if remedy.value is None:
            return f"fill in “{label}”"
        if remedy.value is False:
            return f"empty “{label}”"
        return f"tick “{label}”" if remedy.value is True else f"give {remedy.value} under “{label}”"

    def _menu_choice(self, name: str, columns: str, header: str) -> str:
        is_part = columns.endswith(f"+{header}") or columns.startswith(f"{header}+")
        return self._roles.get(f"{'part' if is_part else 'axis'} {name}", name)
