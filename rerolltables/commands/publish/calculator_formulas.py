"""The calculator's formulas for one matchup. They use nothing newer than Excel 2007.

Faces count from 0, and the lead is the offense's face minus the defense's. The chance of at least a given lead is one
SUMPRODUCT over the defense's faces. A percentile is found by binary search, with one cell for each step.

A name in braces stands for the cell of that name in the same row.
"""

from rerolltables.notation.whose_dice import LARGE_PHYSICAL_DICE, LARGEST_SMALL_DIE, PERCENTILE_DIE

LARGEST_DIE = 2000
MAX_REROLLS = 50
FAR = 1_000_000
INPUTS = ("offense_die", "offense_rerolls", "defense_die", "defense_rerolls", "target", "modifier", "tabletop")

_TIE = 1e-11  # a tail this close to its goal is equal to it
_DIGITS = (2 * LARGEST_DIE).bit_length()


def _faces(count: str) -> str:
    return f"Faces!$A$1:INDEX(Faces!$A$1:$A${LARGEST_DIE + 1},{count})"


def _within(side: str, faces: str) -> str:
    """The chance that every roll lands on one of `faces` given faces. The ABS terms clamp that count to 0..size."""
    count = f"{{{side}_faces}}"
    share = f"((ABS({faces})-ABS({faces}-{count})+{count})/2/{count})"
    return f"{share}^{{{side}_rolls}}*(1-{{{side}_part}}+{{{side}_part}}*{share})"


def _beyond(side: str, face: str) -> str:
    """If the best roll is kept, the chance of rolling under this face. If the worst is, the chance of reaching it."""
    return _within(side, f"({{{side}_from}}+{{{side}_sign}}*({face}))")


def _reaches(side: str, face: str) -> str:
    return f"((1+{{{side}_sign}})/2-{{{side}_sign}}*{_beyond(side, face)})"


def _stays_under(side: str, face: str) -> str:
    return f"((1-{{{side}_sign}})/2+{{{side}_sign}}*{_beyond(side, face)})"


_DEFENSE, _OFFENSE = _faces("{defense_faces}"), _faces("{offense_faces}")
_DEFENSE_CHANCES = f"ABS({_beyond('defense', _DEFENSE + '+1')}-{_beyond('defense', _DEFENSE)})"


def _tail(lead: str) -> str:
    return f"SUMPRODUCT({_DEFENSE_CHANCES}*{_reaches('offense', f'{_DEFENSE}+{lead}')})"


def _is_bad(name: str, least: int, most: int, *, whole: bool = True) -> str:
    cell = f"{{{name}}}"
    fraction = f",ROUND({cell},9)<>ROUND({cell},0)" if whole else ""
    return f'IF({cell}="",FALSE,IF(ISNUMBER({cell}),OR({cell}<{least},{cell}>{most}{fraction}),TRUE))'


def _numbers_typed() -> dict[str, str]:
    """Cells that turn `d400`, `1d400` and `2x` into numbers. Text that is no such spelling stays text."""
    cells = {}
    for side in "offense", "defense":
        for name in f"{side}_die", f"{side}_rerolls":
            text = f"{{{name}_text}}"
            if name.endswith("_die"):
                bare = f'MID({text},IF(LEFT({text},2)="1d",3,IF(LEFT({text},1)="d",2,1)),99)'
            else:
                bare = f'LEFT({text},LEN({text})-IF(RIGHT({text},1)="x",1,0))'
            cells[f"{name}_text"] = f'SUBSTITUTE(LOWER(TRIM({{{name}}})),"−","-")'
            cells[f"{name}_number"] = (
                f'IF(ISNUMBER({{{name}}}),{{{name}}},IF({text}="","",IFERROR(VALUE({bare}),{text})))'
            )
    return cells


def _problem() -> str:
    checks = {'{offense_die_number}=""': "Type the offense's die, like d100"}
    for side in "offense", "defense":
        checks[_is_bad(f"{side}_die_number", 1, LARGEST_DIE)] = f"{side}_die is one die from d1 to d{LARGEST_DIE}"
        checks[_is_bad(f"{side}_rerolls_number", -MAX_REROLLS, MAX_REROLLS, whole=False)] = (
            f"{side}_rerolls is a number from -{MAX_REROLLS}x to {MAX_REROLLS}x"
        )
    checks['({defense_die_number}="")=({target}="")'] = "Type either a defense die or a target"
    checks['AND({target}<>"",N({defense_rerolls_number})<>0)'] = "A target has no rerolls"
    for name in "target", "modifier":
        checks[_is_bad(name, -FAR, FAR)] = f"{name} is a whole number, up to a million either way"
    checks['AND({tabletop}<>"",{tabletop}<>"yes",{tabletop}<>"no")'] = "tabletop is yes or no"
    formula = '""'
    for test, message in reversed(checks.items()):
        formula = f'IF({test},"{message}",{formula})'
    return f'IF({{typed}}=0,"",IFERROR({formula},"A cell holds an error"))'


def _is_physical(side: str) -> str:
    """`are_coggs` as a formula, for one side's die. The empty die of a target counts as 0."""
    die = f"ROUND(N({{{side}_die_number}}),0)"
    is_owned = ",".join([f"{die}<={LARGEST_SMALL_DIE}", *(f"{die}={size}" for size in LARGE_PHYSICAL_DICE)])
    return f'AND(OR({is_owned}),OR({die}<>{PERCENTILE_DIE},{{target}}<>""))'


def working() -> dict[str, str]:
    """The formulas of the hidden cells, in order. Each step is empty unless the row's inputs are valid."""
    are_physical = f"{_is_physical('offense')},{_is_physical('defense')}"
    steps = {"low_face": f'IF(OR({{tabletop}}="yes",AND({{tabletop}}="",{are_physical})),1,0)'}
    steps["offense_faces"] = "ROUND({offense_die_number},0)+1-{low_face}"
    steps["defense_faces"] = 'IF({target}="",ROUND({defense_die_number},0)+1-{low_face},1)'
    for side in "offense", "defense":
        steps[f"{side}_rolls"] = f"INT(ABS(N({{{side}_rerolls_number}})))+1"
        steps[f"{side}_part"] = f"ABS(N({{{side}_rerolls_number}}))+1-{{{side}_rolls}}"
        steps[f"{side}_sign"] = f"IF(N({{{side}_rerolls_number}})<0,-1,1)"
        steps[f"{side}_from"] = f"IF({{{side}_sign}}<0,{{{side}_faces}},0)"
    steps["level"] = 'ROUND(IF({target}="",0,{target}-{low_face})-N({modifier}),0)'  # the lead at a margin of 0
    steps["needed"] = '{level}+IF(AND({low_face}=1,{target}<>""),0,1)'
    steps["hits"] = f"IF({{needed}}>={{offense_faces}},0,{_tail('{needed}')})"
    # The expected margin sums, over every point, the chance that the defense is under it and the offense reaches it.
    # The offense always reaches the points below 0, which the second sum counts.
    reached = f"SUMPRODUCT({_reaches('offense', _OFFENSE)}*{_stays_under('defense', _OFFENSE + '-{level}')})"
    below = f"(-{{level}}-1-{_DEFENSE})"
    steps["excess"] = f"{reached}+SUMPRODUCT({_DEFENSE_CHANCES}*({below}+ABS({below}))/2)"
    steps["low_goal"] = f"0.95*{{hits}}*(1+{_TIE:G})"
    steps["high_goal"] = f"0.05*{{hits}}*(1+IF({{low_face}}=1,1,-1)*{_TIE:G})"
    for end in "low", "high":
        steps[f"{end}_{_DIGITS}"] = "MAX({needed},1-{defense_faces})"
        for digit in reversed(range(_DIGITS)):
            sure = f"{{{end}_{digit + 1}}}"
            further = f"{sure}+{2**digit}"
            steps[f"{end}_{digit}"] = (
                f"IF({further}>={{offense_faces}},{sure},IF({_tail(further)}>{{{end}_goal}},{further},{sure}))"
            )
    typed = "+".join(f"IF(ISBLANK({{{name}}}),0,1)" for name in INPUTS)
    return {"typed": typed, **_numbers_typed(), "good": 'AND({typed}>0,{problem}="")'} | {
        name: f'IF({{good}},{step},"")' for name, step in steps.items()
    }


def results() -> dict[str, str]:
    """The formulas of the visible results. A chance is exactly 1 or 0 only if the hit is certain or impossible."""
    chance = "IF({needed}>={offense_faces},0,IF({needed}<=1-{defense_faces},1,MAX(MIN({hits},1-1E-14),1E-307)))"
    margins = {
        "mhit": "{excess}/{hits}",
        "lowhit": "({low_0}-{level})",
        "hihit": "(MAX({high_0}-1+{low_face},{low_0})-{level})",
    }
    shown = {
        name: f'IF({{good}},IF({{hits}}>1E-290,{points}/ROUND({{offense_die_number}},0),""),"")'
        for name, points in margins.items()
    }
    return {"psuccess": f'IF({{good}},{chance},"")', **shown, "problem": _problem()}
