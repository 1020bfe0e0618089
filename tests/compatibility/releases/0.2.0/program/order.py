open("http://shop.test/shop")
fill("Email", vars["email"])
for size in ["Small", "Large"]:
    select("Size", size)
    if size == "Large":
        check("Gift wrap")
click("Place order")
expect("text", "Thank you")
number = re.search(r"Order (\d+)", read())[1]
outputs["number"] = number
