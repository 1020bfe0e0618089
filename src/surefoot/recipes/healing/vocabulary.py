"""What healing knows of English. In another language a name must keep its words, or be vouched for by an attribute."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> list[list[str]]:
    return [[word.strip() for word in line.split(",")] for line in text.strip().splitlines()]


FILLER = _words("""
a an the your my our this these please now here enter choose select pick type of for and required optional change button
link field page click
""")
"""Words that a rewording adds or drops freely, unless they are all that a name says."""

PADDING = _words("go to open show detail info information preferred desired about with it me full")
"""Words that seldom change what a name means, though they do say something."""

SYNONYMS = _groups("""
signin, sign in, log in, login, log on, logon
signout, sign out, log out, logout, log off
signup, sign up, register, create account, create an account
email, e mail, email address, e mail address, mail address
phone, telephone, phone number, telephone number, tel
postcode, postal code, post code, zip, zip code
surname, last name, family name
forename, first name, given name
name, full name
username, user name
birthday, date of birth, birth date
quantity, qty
number, nr, num
city, town
company, organisation, organization
shipping, delivery
cart, basket, bag
comment, note, remark
settings, setting, preferences, options
delete, remove, erase, trash
search, find, look up, lookup
next, continue, proceed, forward
previous, prev, back, go back
edit, modify, amend
add, create
save, store
submit, send
book, reserve
buy, purchase
close, dismiss
show, view, display, see
ok, okay
enable, activate, turn on, switch on
disable, deactivate, turn off, switch off
checkout, check out
checkin, check in
""")
"""The first of each group stands for the rest."""

CONTRASTS = [
    frozenset(group)
    for group in _groups("""
email, phone, name, surname, forename, username, password, address, street, city, country, state, postcode, company
date, time, birthday, price, amount, quantity, title, comment, description
""")
]
"""Fields that hold different things."""

ACTIONS = _words("""
save submit delete cancel close reset clear discard add edit search next previous show hide enable disable approve
reject accept decline deny allow block signin signout signup buy sell pay refund book archive restore publish import
export upload download copy move duplicate start stop pause resume open apply undo redo print share follow subscribe
lock revoke grant transfer withdraw deposit expand collapse increase decrease ok checkin checkout update preview
reply install suspend terminate
""")
KINDRED = _words("""
save submit apply update ok
""")
"""Actions that one site may use for what another calls by any of the others."""
COMMITS = KINDRED | _words("add confirm done finish go run search filter")
"""What the only button of a form may say, when it does no more than send the form."""
OPENERS = _words("arrow caret chevron up down dot ellipsis toggle dropdown menu more action settings show open expand")
"""What a button that opens a menu may be called, in words or by its icon."""
GENERIC = _words("field input txt text value val data item ctl btn button submit commit action op do form id")
"""Words of a field's name attribute that say nothing of what it is for."""
GRAVE = _words("""
delete cancel reset clear discard disable reject decline deny block buy sell pay refund archive publish revoke
transfer withdraw signout close suspend terminate destroy wipe purge drop
""")
"""Actions whose object matters too much for an added word to be taken as a rewording."""

QUALIFIERS = _words("""
not no never don without yes on off all none only every other another more less draft later again confirm repeat
retype verify new old current first last second middle min minimum max maximum from until end billing shipping work
home mobile backup alternate alternative secondary primary emergency company parent spouse partner guest recipient
sender return departure arrival up down left right public private selected permanently forever test advanced
template as cc bcc today tomorrow yesterday january february march april may june july august september october
november december monday tuesday wednesday thursday friday saturday sunday
""")
"""Words that single out one of several like things, so that a name with one is not the name without it."""

NEGATING_PREFIXES = ("un", "dis", "de", "non", "in")
