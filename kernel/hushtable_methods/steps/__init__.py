"""Methods that change a table. `STEPS` has them all, in the order in which menus show them.

None changes the table that it is given. One that does not reshape it keeps each row's index, which
is how a preview knows what became of the row. A notebook carries their source, so they use only
pandas, NumPy and the standard library, and no two modules define the same name.
"""

from hushtable_methods.declaring import Method, declared_in
from hushtable_methods.steps import (
    adding,
    columns,
    converting,
    joining,
    reshaping,
    rows,
    spellings,
    values,
)
from hushtable_methods.texts import anonymising, labels

STEPS: dict[str, Method] = declared_in(
    rows, spellings, values, converting, columns, adding, joining, reshaping, labels, anonymising
)
