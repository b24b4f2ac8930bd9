"""Who may use a served gallery."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias, TypeVar, get_args

from ._calls import (
    CData,
    call,
    choice,
    create,
    fetch,
    from_text,
    struct,
    to_number,
    to_path,
    to_text,
    whole,
)
from ._errors import NotFoundError
from ._native import ffi, lib
from ._records import from_struct, visited
from ._store import Store

T = TypeVar("T")
Role: TypeAlias = Literal["search", "enroll", "admin", "reader", "booking", "examiner", "manager"]
ROLES = get_args(Role)


@dataclass(frozen=True, slots=True, kw_only=True)
class User:
    """Someone who signs in to the server."""

    name: str
    role: Role
    disabled: bool
    must_change_password: bool
    created: datetime
    last_sign_in: datetime | None
    locked_until: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Token:
    """A program's way in to the server, without its secret."""

    number: int
    name: str
    role: Role
    created: datetime
    expires: datetime | None
    last_used: datetime | None
    revoked: datetime | None


def _settings(role: Role | None, password: str | None, temporary: bool, **others: object) -> CData:
    chosen = None if role is None else ffi.new("whorl_staff_role *", choice("role", role, ROLES))
    secret = {"password": to_text(password), "temporary": bool(temporary)}
    return struct("whorl_user_settings", role=chosen, **secret, **others)


class Accounts(Store):
    def users(self) -> list[User]:
        """Oldest first."""
        return self._list_accounts(User, "whorl_user", lib.whorl_users_list)

    def add_user(self, name: str, *, role: Role, password: str, temporary: bool = False) -> None:
        """A `temporary` password must be changed at the first sign-in."""
        settings = _settings(role, password, temporary)
        with self._changing_accounts() as (accounts, log):
            fetch(lib.whorl_user_add, accounts, log, to_text(name or ""), settings)

    def update_user(
        self,
        name: str,
        *,
        role: Role | None = None,
        password: str | None = None,
        temporary: bool = False,
        disabled: bool | None = None,
        unlock: bool = False,
    ) -> None:
        """Changes what is given. `unlock` ends the wait that follows wrong passwords."""
        switch = None if disabled is None else ffi.new("bool *", bool(disabled))
        settings = _settings(role, password, temporary, disabled=switch, unlock=bool(unlock))
        with self._changing_accounts() as (accounts, log):
            number = fetch(lib.whorl_user_find, accounts, to_text(name or ""))[0]
            call(lib.whorl_user_change, accounts, log, number, settings)

    def tokens(self) -> list[Token]:
        """Those that were issued, oldest first; not those of the server's --tokens file."""
        return self._list_accounts(Token, "whorl_token", lib.whorl_tokens_list)

    def issue_token(self, name: str, *, role: Role = "search", days: int | None = None) -> str:
        """Gives a new token's secret, this once. Without `days` it lasts until it is revoked."""
        life = 0 if days is None else whole("days", days, 1, lib.WHORL_MAX_TOKEN_DAYS)
        terms = to_text(name or ""), choice("role", role, ROLES), life
        with self._changing_accounts() as (accounts, log):
            secret = fetch(lib.whorl_token_issue, accounts, log, *terms, ffi.new("int64_t *"))
        return from_text(secret.text)

    def revoke_token(self, number: int) -> None:
        with self._changing_accounts() as (accounts, log):
            call(lib.whorl_token_revoke, accounts, log, to_number("token", number))

    def _open_accounts(self, creating: bool) -> CData:
        path = to_path(self._path)
        return create(lib.whorl_accounts_open, lib.whorl_accounts_close, path, creating)

    @contextmanager
    def _changing_accounts(self) -> Iterator[tuple[CData, CData]]:
        own_log = ffi.NULL, lib.WHORL_AUDIT_APPEND
        with (
            self._read() as gallery,
            create(lib.whorl_audit_open, lib.whorl_audit_close, gallery, *own_log) as log,
            self._open_accounts(True) as accounts,
        ):
            yield accounts, log

    def _list_accounts(self, kind: type[T], item: str, function: CData) -> list[T]:
        self._check_open()
        try:
            accounts = self._open_accounts(False)
        except NotFoundError:
            return []
        with accounts:
            return visited(
                item,
                lambda each: from_struct(kind, each, role=ROLES[each.role]),
                lambda visit: call(function, accounts, visit, ffi.NULL),
            )
