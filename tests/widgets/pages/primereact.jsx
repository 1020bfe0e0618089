import { PrimeReactProvider } from "primereact/api";
import { Button } from "primereact/button";
import { Column } from "primereact/column";
import { DataTable } from "primereact/datatable";
import { Dialog } from "primereact/dialog";
import { Dropdown } from "primereact/dropdown";
import { InputText } from "primereact/inputtext";
import { MultiSelect } from "primereact/multiselect";
import "primereact/resources/themes/lara-light-blue/theme.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, COUNTRIES, save, TOPPINGS } from "../shell.js";

const PRODUCTS = Array.from({ length: 23 }, (_, index) => ({ name: `Product ${index + 1}`, price: 40 - index }));

function Form() {
  const [country, setCountry] = useState(null);
  const [toppings, setToppings] = useState([]);
  const [products, setProducts] = useState([]);
  const [note, setNote] = useState("");
  const [editing, setEditing] = useState(false);
  return (
    <div className="fields">
      <div>
        <label htmlFor="country">Country</label>{" "}
        <Dropdown inputId="country" placeholder="Select a country" options={COUNTRIES} value={country}
          onChange={(event) => setCountry(event.value)} />
      </div>
      <div>
        <label htmlFor="toppings">Toppings</label>{" "}
        <MultiSelect inputId="toppings" placeholder="Select toppings" options={TOPPINGS} value={toppings}
          onChange={(event) => setToppings(event.value)} />
      </div>
      <Button label="Add note" onClick={() => setEditing(true)} />
      <Dialog header="Note" visible={editing} onHide={() => setEditing(false)}
        footer={<Button label="Done" onClick={() => setEditing(false)} />}>
        <label htmlFor="note">Note text</label>{" "}
        <InputText id="note" value={note} onChange={(event) => setNote(event.target.value)} />
      </Dialog>
      <DataTable value={PRODUCTS} dataKey="name" paginator rows={5} size="small" selectionMode="checkbox"
        selection={products} onSelectionChange={(event) => setProducts(event.value)}>
        <Column selectionMode="multiple" />
        <Column field="name" header="Name" sortable />
        <Column field="price" header="Price" sortable />
      </DataTable>
      <Button label="Save" onClick={() => save({ country, toppings, note, products: products.map(({ name }) => name) })} />
    </div>
  );
}

createRoot(app).render(<PrimeReactProvider><Form /></PrimeReactProvider>);
