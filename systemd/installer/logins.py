"""One table's logins: the folder that carries them between machines, and where they end up."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from installer import rights
from installer.choices import Choices
from installer.machine import ETC, BadInput, Machine

FOLDER = f"{ETC}/logins"
CA = f"{FOLDER}/ca.crt"
# Who may read each password. Anyone in `sudo` could read them all anyway.
GROUPS = {"daemon": "propd", "host": "springtable", "builder": "sudo"}

TABLE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}")
_URL = re.compile(r"mqtts://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\]):[0-9]{1,5}")
MAX_FILE = 1024 * 1024


@dataclass(frozen=True)
class Logins:
    table_id: str
    url: str  # with no user
    passwords: Mapping[str, str] = field(repr=False)  # by role
    authority: str | None = None

    @classmethod
    def read(cls, folder: Path, roles: list[str]) -> "Logins":
        file = folder / "broker.toml"
        try:
            found = tomllib.loads(_text(file))
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{file}: {error}") from None
        table_id, url = found.pop("table_id", None), found.pop("url", None)
        if not (isinstance(table_id, str) and TABLE_ID.fullmatch(table_id)):
            raise BadInput(f'{file}: table_id should be the table\'s id, such as "table2".')
        if not (isinstance(url, str) and _URL.fullmatch(url)):
            raise BadInput(f'{file}: url should read "mqtts://host:port".')
        if found:
            raise BadInput(f"{file}: there is no setting {next(iter(found))!r}.")
        passwords = {role: _text(folder / f"{role}.password").strip("\n") for role in roles}
        authority = _text(folder / "ca.crt") if (folder / "ca.crt").exists() else None
        return cls(table_id, url, passwords, authority)

    @classmethod
    def installed(cls, machine: Machine, table_id: str, url: str, roles: list[str]) -> "Logins":
        passwords = {}
        for role in roles:
            if not (password := machine.read(f"{FOLDER}/{role}.password")):
                raise BadInput(f"This machine has no password for the {role}. Give --join DIR.")
            passwords[role] = password.rstrip("\n")
        return cls(table_id, url, passwords, machine.read(CA))

    def hand_out(self, folder: Path) -> None:
        files = {f"{role}.password": f"{word}\n" for role, word in self.passwords.items()}
        files["broker.toml"] = f'table_id = "{self.table_id}"\nurl = "{self.url}"\n'
        if self.authority:
            files["ca.crt"] = self.authority
        folder.mkdir(0o700)
        for name, text in files.items():
            (folder / name).touch(0o600)
            (folder / name).write_text(text)

    def environment(self, role: str) -> dict[str, str]:
        return {
            "SPRINGTABLE_BROKER": self.url.replace("//", f"//{rights.user(self.table_id, role)}@"),
            "SPRINGTABLE_TABLE_ID": self.table_id,
            "SPRINGTABLE_MQTT_PASSWORD_FILE": f"{FOLDER}/{role}.password",
            **({"SPRINGTABLE_MQTT_CA_FILE": CA} if self.authority else {}),
        }


def roles_of(parts: list[str]) -> list[str]:
    return [role for role in GROUPS if role in parts or role == "builder"]


def install(machine: Machine, logins: Logins | None, choices: Choices) -> None:
    """Leaves only the passwords that this machine needs."""
    for_host = {"SPRINGTABLE_PORT": str(choices.port)}
    if choices.home_assistant:  # a 0 here would overrule the owner's own Environment= line
        for_host["SPRINGTABLE_HOME_ASSISTANT"] = "1"
    for role, group in GROUPS.items():
        password, settings = f"{FOLDER}/{role}.password", f"{FOLDER}/{role}.env"
        if logins and role in roles_of(choices.parts):
            more = for_host if role == "host" else {}
            machine.write(password, logins.passwords[role] + "\n", 0o640, group=group)
            machine.write(settings, env_file(logins.environment(role) | more))
        else:
            machine.remove(password)
            machine.remove(settings)
    if logins and logins.authority:
        machine.write(CA, logins.authority)
    else:
        machine.remove(CA)


def env_file(variables: Mapping[str, str]) -> str:
    """Both systemd and sh read this. No value here can hold a quote."""
    return "".join(f"{name}='{value}'\n" for name, value in variables.items())


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE + 1)  # a pipe or a device has no size to ask for
        if len(text.encode()) > MAX_FILE:
            raise BadInput(f"{path} is over {MAX_FILE} bytes long.")
        return text
    except OSError as error:
        raise BadInput(f"--join: cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text.") from None
