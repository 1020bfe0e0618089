"""Each errand of series 1 as a Surefoot program. It starts at the application's entrance, after any sign-in."""

SIGN_INS = {
    "gitea": """
open("/user/login")
fill("Username or Email Address", "ada")
fill("Password", secret="password")
click("Sign In", role="button")
""",
    "redmine": """
click("Sign in")
fill("Login", "ada")
fill("Password", secret="password")
click("Login", role="button")
""",
    "mediawiki": """
click("Log in")
fill("Username", "ada")
fill("Password", secret="password")
click("Log in", role="button")
""",
    "wagtail": """
fill("Username", "ada")
fill("Password", secret="password")
click("Sign in", role="button")
""",
    "adminer": """
fill("Username", "ada")
fill("Password", secret="password")
click("Login", role="button")
click("shop", role="link")
""",
}

PROGRAMS = {
    "gitea-report": """
open("/ada/harbour/issues")
click("New Issue")
fill("Title", "Tide table skips 29 February")
fill("Leave a comment", "Seen in the leap year 2028.")
select("css=.issue-sidebar-combo:has([name=label_ids]) .dropdown", "bug", "backend")
select("css=.issue-sidebar-combo:has([name=milestone_id]) .dropdown", "v2.1")
select("css=.issue-sidebar-combo:has([name=assignee_ids]) .dropdown", "bo")
click("Create Issue")
expect("text", "Tide table skips 29 February")
""",
    "gitea-postpone": """
open("/ada/harbour/issues?state=open&labels=4&milestone=1")
while exists("Check/Uncheck all items"):
    check("Check/Uncheck all items")
    select("Milestone", "v2.1", role="button")
""",
    "gitea-hours": r"""
open("/ada/harbour/issues?state=open&labels=1&milestone=1")
click("6 Closed")
hours = 0
for row in rows():
    click(row["title"], role="link", row=re.search(r"#\d+", row["text"])[0])
    spent = re.search(r"Total Time Spent: (\d+) hour", read())
    hours += int(spent[1]) if spent else 0
    back()
print(hours)
""",
    "redmine-request": """
click("Projects")
click("Ferry")
click("Issues")
click("New issue")
select("Tracker", "Feature")
fill("Subject", "Fit deck lamps")
fill("Description", "Use the amber ones.")
select("Priority", "High")
select("Target version", "v2.1")
select("Vessel", "Aurora II")
fill("Start date", "3 March 2031")
fill("Due date", "2031-04-11")
fill("Estimated time", "6.5")
select("Assignee", "Anna Okafor")
check("Bo Lindqvist")
click("Create")
expect("text", "created")
""",
    "redmine-reassign": """
open("/projects/ferry/issues")
select("Add filter", "Assignee")
select("css=#values_assigned_to_id_1", "Bob Lindquist")
select("Add filter", "Tracker")
select("css=#values_tracker_id_1", "Bug")
click("Apply")
while exists("Check all/Uncheck all"):
    listed = rows()
    for row in listed:
        check(role="checkbox", row=row)
    click("Actions", row=listed[-1])
    click("Assignee", within="css=#context-menu")
    click("Dara Novak", within="css=#context-menu")
""",
    "redmine-hours": r"""
open("/projects/ferry/time_entries")
select("Add filter", "User")
select("css=#values_user_id_1", "Ann Okafor")
click("Apply")
hours = 0
while True:
    for row in rows():
        if row["Activity"] == "Development" and re.match(r"03/\d\d/2025", row["Date"]):
            whole, minutes = row["Hours"].split(":")
            hours += int(whole) + int(minutes) / 60
    if not exists("Next »", role="link"):
        break
    click("Next »")
print(hours)
""",
    "mediawiki-correct": r"""
fill("Search", "Gull Rock Light", role="searchbox")
press("Enter")
click("Edit source", role="link")
click("Start editing")
source = controls(name="Wikitext source editor")[0]["value"]
fill("Wikitext source editor", re.sub(r"\d+ metres tall", "52 metres tall", source))
fill("Summary", "New survey")
check("This is a minor edit")
click("Save changes")
expect("text", "52 metres tall")
""",
    "mediawiki-watch": r"""
open("/index.php?title=Category:North_coast_lights")
titles = []
while True:
    titles += [link["text"] for link in links("css=#mw-pages .mw-category")]
    if not exists("next page", role="link"):
        break
    click("next page", role="link")
click("Watchlist")
click("Edit your list of watched pages")
click("Edit raw watchlist")
fill("Titles", "\n".join(titles))
click("Update watchlist")
""",
    "mediawiki-wrecks": """
fill("Search", "List of wrecks", role="searchbox")
press("Enter")
print(sum(int(row["Tons"].replace(",", "")) for row in rows() if row["Cargo"] == "coal" and int(row["Year"]) < 1900))
""",
    "wagtail-publish": """
click("Pages", role="button")
click("View child pages of 'Festival'")
click("Events", role="link")
click("Add child page")
click("Event", role="link")
fill("Title", "Lantern parade")
fill("Starts", "2031-07-19 20:30")
fill("Price", "14")
click("Choose venue")
fill("Search term", "Harbour View")
click("Harbour View Hall")
fill("Body", "Bring your ")
press("Control+b")
type_text("own")
press("Control+b")
type_text(" lantern.")
click("More actions")
click("Publish")
expect("text", "has been published")
""",
    "wagtail-unpublish": """
fill("Search term", "workshop")
press("Enter")
check("Select all")
click("Unpublish selected pages")
click("Yes, unpublish")
""",
    "wagtail-seats": """
click("Venues")
seats = 0
while True:
    seats += sum(int(row["Seats"]) for row in rows() if (row["City"], row["Step free"]) == ("Bern", "True"))
    if not exists("Next", role="link"):
        break
    click("Next", role="link")
print(seats)
""",
    "adminer-customer": """
click("customers", role="link", within="css=#content")
click("New item")
fill("name", "Ines Duarte", role="textbox")
fill("city", "Porto", role="textbox")
check("plus")
check("offers")
check("events")
fill("joined", "2025-06-02", role="textbox")
fill("notes", "Prefers calls after 14:00.", role="textbox")
click("Save")
expect("text", "has been inserted")
""",
    "adminer-ship": """
click("orders", role="link", within="css=#content")
click("Select data")
fill("Limit", "400")
click("Select", role="button")
for row in rows():
    if (row["status"], row["carrier"]) == ("paid", "Nordpost"):
        check(role="checkbox", row=row)
click("Edit", role="button")
check("shipped")
click("Save")
expect("text", "have been affected")
""",
    "adminer-revenue": """
click("SQL command")
query = "select sum(total) as revenue from orders join customers on customers.id = customer_id where city = 'Bern'"
fill("css=pre[contenteditable]", query + " and status = 'shipped' and placed between '2025-01-01' and '2025-03-31'")
click("Execute")
print(extract([{"revenue": "number"}])[0]["revenue"])
""",
    "streamlit-book": """
select("Room", "Rowan")
fill("Day", "2031-04-17")
fill("Starts at", "14:30")
fill("People", "17")
select("Equipment", "Projector", "Whiteboard")
check("Catering")
fill("Purpose", "Spring planning")
click("Book")
expect("text", "is confirmed")
""",
    "streamlit-approve": r"""
click("Expenses")
select("Person", "Bo Lindqvist")
pages = int(re.search(r"page 1 of (\d+)", read())[1])
for page in range(1, pages + 1):
    fill("Page", page)
    boxes = [each["name"] for each in controls(role="checkbox") if each["name"].endswith("waiting")]
    small = [name for name in boxes if float(re.search(r"€([\d.]+)", name)[1]) < 200]
    for name in small:
        check(name)
    if small:
        click("Approve ticked")
""",
    "streamlit-travel": r"""
click("Expenses")
select("Person", "Anna Okafor")
select("Status", "waiting")
pages, total = int(re.search(r"page 1 of (\d+)", read())[1]), 0
for page in range(1, pages + 1):
    fill("Page", page)
    total += sum(int(each) for each in re.findall(r"Travel, €(\d+)", read()))
print(total)
""",
    "gradio-pickup": """
fill("Recipient", "Ines Duarte")
select("City", "Rome")
fill("Kilos", "17")
check("Express")
check("Fragile")
check("Signature")
fill("Ready at", "2031-05-12 15:45:00")
click("Order pickup")
""",
    "gradio-dispatch": r"""
click("Parcels")
select("Bound for", "Porto")
pages = int(re.search(r"page 1 of (\d+)", read())[1])
for page in range(1, pages + 1):
    light = [row["Parcel"] for row in rows() if row["Status"] == "in depot" and int(row["Kilos"]) <= 15]
    for parcel in light:
        check(parcel)
    if light:
        click("Dispatch ticked")
    if page < pages:
        click("Next")
""",
    "gradio-fees": r"""
click("Parcels")
select("Bound for", "Rome")
pages, total = int(re.search(r"page 1 of (\d+)", read())[1]), 0
for page in range(1, pages + 1):
    total += sum(int(row["Fee"]) for row in rows() if row["Status"] == "dispatched")
    if page < pages:
        click("Next")
print(total)
""",
    "nicegui-order": """
click("Order")
select("Plant", "Viola, dwarf")
fill("Trays", "23")
fill("Arrives on", "2031-04-09")
check("Paper")
check("Call before delivery")
fill("Note for the driver", "Use the back gate.")
click("Place order")
expect("text", "is placed")
""",
    "nicegui-move": """
select("Supplier", "Greenleaf", role="combobox")
while True:
    for row in rows():
        if row["House"] == "House 1":
            check(role="checkbox", row=row)
    if "disabled" in controls(name="Next page")[0]["states"]:
        break
    click("Next page")
click("Move selected")
select("Move to", "House 12")
click("Move")
expect("text", "Moved:")
""",
    "nicegui-pots": """
select("Supplier", "Fernhill", role="combobox")
total = 0
while True:
    total += sum(int(row["Pots"]) for row in rows() if row["House"] == "House 1")
    if "disabled" in controls(name="Next page")[0]["states"]:
        break
    click("Next page")
print(total)
""",
}
