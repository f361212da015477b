"""The words for each measure, test and operation. Each {} takes one of its parts."""

MEASURES = {
    "sum": "total of {}", "mean": "average of {}", "median": "median of {}", "min": "lowest {}",
    "max": "highest {}", "std": "standard deviation of {}", "var": "variance of {}",
    "count": "count of {}", "nunique": "number of different values of {}",
    "count if": "number of cases in which {}", "share": "share of cases in which {}",
    "any": "whether ever {}", "all": "whether always {}", "quantile": "quantile of {}",
    "corr": "correlation of {}", "rank corr": "rank correlation of {}", "skew": "skewness of {}",
    "kurt": "kurtosis of {}", "first": "first {}", "last": "last {}",
    "count filled": "count of {}",
}  # fmt: skip
OF_ROWS = {
    "count": "number of rows", "any": "whether there are any rows", "share": "share of rows",
    "nunique": "number of different rows",
}  # fmt: skip
# As it is, and negated.
TESTS = {
    "==": ("{} is {}", "{} is not {}"),
    "!=": ("{} is not {}", "{} is {}"),
    "<": ("{} is below {}", "{} is not below {}"),
    "<=": ("{} is at most {}", "{} is not at most {}"),
    ">": ("{} is above {}", "{} is not above {}"),
    ">=": ("{} is at least {}", "{} is not at least {}"),
    "in": ("{} is one of {}", "{} is none of {}"),
    "not in": ("{} is none of {}", "{} is one of {}"),
    "between": ("{} is from {} to {}", "{} is outside {} to {}"),
    "contains": ("{} contains {}", "{} does not contain {}"),
    "starts with": ("{} starts with {}", "{} does not start with {}"),
    "ends with": ("{} ends with {}", "{} does not end with {}"),
    "missing": ("{} is empty", "{} is filled in"),
}
# By the ends that count.
RANGES = {
    "left": ("{} is from {} to just under {}", "{} is not from {} to just under {}"),
    "right": ("{} is from just over {} to {}", "{} is not from just over {} to {}"),
    "neither": ("{} is strictly between {} and {}", "{} is not strictly between {} and {}"),
}
DATE_RANGES = {
    "left": ("{} is from {} until before {}", "{} is not from {} until before {}"),
    "right": ("{} is after {} and up to {}", "{} is not both after {} and up to {}"),
}
OF_DATES = {
    "<": "{} is before {}", "<=": "{} is on or before {}", ">": "{} is after {}",
    ">=": "{} is on or after {}",
}  # fmt: skip
UNITS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
OPERATIONS = {
    "year": "year of {}", "month": "month of {}", "month name": "month of {}",
    "calendar month": "month of {}", "quarter": "quarter of {}", "week": "week of {}",
    "calendar quarter": "quarter of {}", "day": "day of the month of {}", "date": "day of {}",
    "weekday": "weekday of {}", "dayofweek": "weekday of {} (Monday is 0)", "hour": "hour of {}",
    "days": "days in ({})", "seconds": "seconds in ({})", "length": "length of {}",
    "abs": "{} without its sign", "negative": "{} with its sign reversed", "number": "number of {}",
    "sqrt": "square root of {}", "log": "logarithm of {}", "log10": "base-10 logarithm of {}",
    "filled": "{} with gaps taken as {}", "change": "change in {}", "previous": "previous {}",
    "relative change": "relative change in {}", "running total": "running total of {}",
    "moving average": "{1}-period moving average of {0}",
    "only if": "{} (only when {})", "column names": "column names",
    "lower": "{} in small letters", "upper": "{} in capitals", "strip": "{}", "as type": "{}",
    "as date": "{}", "round": "{} rounded", "percent of total": "{} as a % of the whole",
    "first character": "first character of {}", "first characters": "first {1} characters of {0}",
    "last characters": "last {1} characters of {0}",
}  # fmt: skip
# The first part, and then all the others, which are the groups.
IN_GROUPS = {
    "within": "{} within each {}",
    "group min": "lowest {} of the same {}", "group max": "highest {} of the same {}",
    "group sum": "total {} of the same {}", "group mean": "average {} of the same {}",
}  # fmt: skip
ARITHMETIC = {
    "+": "+",
    "-": "−",
    "*": "×",
    "/": "÷",
    "//": "÷ (rounded down)",
    "%": "modulo",
    "**": "^",
}
