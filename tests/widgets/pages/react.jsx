import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, COUNTRIES, save, SIZES } from "../shell.js";

function Form() {
  const [form, setForm] = useState({ name: "", email: "", country: "", size: "Small", notes: "", subscribe: false });
  const update = (key, value) => setForm((old) => ({ ...old, [key]: value }));
  const bind = (key) => ({ id: key, value: form[key], onChange: (event) => update(key, event.target.value) });
  const submit = (event) => {
    event.preventDefault();
    save(form);
  };
  return (
    <form className="fields" onSubmit={submit}>
      <div><label htmlFor="name">Name</label> <input {...bind("name")} /></div>
      <div><label htmlFor="email">Email</label> <input type="email" {...bind("email")} /></div>
      <div>
        <label htmlFor="country">Country</label>{" "}
        <select {...bind("country")}>
          <option value="">Choose</option>
          {COUNTRIES.map((country) => <option key={country}>{country}</option>)}
        </select>
      </div>
      <fieldset>
        <legend>Size</legend>
        {SIZES.map((size) => (
          <label key={size}>
            <input type="radio" name="size" checked={form.size === size} onChange={() => update("size", size)} /> {size}
          </label>
        ))}
      </fieldset>
      <div><label htmlFor="notes">Notes</label> <textarea {...bind("notes")} /></div>
      <label>
        <input type="checkbox" checked={form.subscribe} onChange={(event) => update("subscribe", event.target.checked)} />
        Subscribe
      </label>
      <button>Save</button>
    </form>
  );
}

createRoot(app).render(<Form />);
