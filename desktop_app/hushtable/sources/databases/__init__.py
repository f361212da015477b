"""Tables that stay where they are, and are queried: databases, and files larger than memory.

`address`, `checking`, `translating` and `client` run in the app. The rest runs in the source worker,
which alone holds a connection.
"""
