"""Reading and writing the MariaDB server behind Adminer."""

import getpass
from pathlib import Path
from xml.etree import ElementTree

from bench.apps import processes
from bench.apps.application import Instance
from bench.apps.changes import Record, Snapshot
from bench.apps.processes import Program

_OURS = r"table_schema like 'shop%'"
_STRUCTURE = {
    "column": f"""
        select concat_ws('.', table_schema, table_name, column_name), column_type as type, is_nullable as nullable,
            nullif(column_default, 'NULL') as `default`, extra, column_comment as comment
        from information_schema.columns where {_OURS}""",
    "index": f"""
        select concat_ws('.', table_schema, table_name, index_name), if(non_unique, 'index', 'unique') as type,
            group_concat(column_name order by seq_in_index) as columns
        from information_schema.statistics where {_OURS} group by 1, 2""",
    "table": f"""
        select concat_ws('.', table_schema, table_name), table_type, engine, table_collation, table_comment
        from information_schema.tables where {_OURS}""",
    "foreign key": f"""
        select concat_ws('.', table_schema, table_name, column_name), referenced_table_name
        from information_schema.key_column_usage where {_OURS} and referenced_table_name is not null""",
}


def socket(instance: Instance) -> Path:
    return instance.folder / "sql.sock"


def execute(instance: Instance, script: str) -> str:
    """Run SQL as the server's owner. Returns the results as XML."""
    where = [f"--socket={socket(instance)}", f"--user={getpass.getuser()}"]
    command = ["mariadb", "--no-defaults", *where, "--default-character-set=utf8mb4", "--xml"]
    return processes.run(Program(command), instance.folder, script)


def rows(instance: Instance, sql: str) -> list[Record]:
    """Every value is a text, or None for NULL."""
    return [
        {field.attrib["name"]: _text(field) for field in row} for row in ElementTree.fromstring(execute(instance, sql))
    ]


def value(instance: Instance, sql: str) -> str:
    (row,) = rows(instance, sql)
    (only,) = row.values()
    return str(only)


def snapshot(instance: Instance) -> Snapshot:
    """The structure, and each table's rows by their first column."""
    data = {kind: _keyed(rows(instance, sql)) for kind, sql in _STRUCTURE.items()}
    for table in data["table"]:
        quoted = ".".join(f"`{part.replace('`', '``')}`" for part in table.split(".", 1))
        data[table] = _keyed(rows(instance, f"select * from {quoted}"))
    return data


def _keyed(found: list[Record]) -> dict[str, Record]:
    return {str(row.pop(next(iter(row)))): row for row in found}


def _text(field: ElementTree.Element) -> str | None:
    is_null = any(name.endswith("}nil") for name in field.attrib)
    return None if is_null else (field.text or "").rstrip()
