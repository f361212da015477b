"""Tables that stay in their database. To code they look like pandas; they answer with SQL.

Selecting, joining and adding columns only build a query. A measure, a ranking or a list runs it,
and gives real pandas, bounded. What has no exact SQL raises `NoSqlError` rather than come close.
The SQL is PostgreSQL's: the app checks it and translates it for the database at hand.
"""

# A column that code never sees. It sorts a table's rows into their own order, if they have one.
ROW = "place in the table"
