"""People for the seeds, with near twins among them."""

PEOPLE = {
    "bo": "Bo Lindqvist",
    "bob": "Bob Lindquist",
    "ann": "Ann Okafor",
    "anna": "Anna Okafor",
    "chen": "Chen Wei",
    "dara": "Dara Novak",
}
