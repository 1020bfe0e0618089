// Radix has no text, number, date, time or file field, so those are native. Its users make a multi-select of a Popover and cmdk.
import { Command } from "cmdk";
import { Label, Popover, RadioGroup, Select, Slider, Switch } from "radix-ui";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, attachment, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";
import "../styles/radix.css";

function Field({ id, label, children }) {
  return <div className="field"><Label.Root id={`${id}-label`} htmlFor={id}>{label}</Label.Root>{children}</div>;
}

function Track() {
  return <Slider.Track className="track"><Slider.Range className="range" /></Slider.Track>;
}

function MultiSelect({ id, options, value, onValueChange }) {
  const [open, setOpen] = useState(false);
  const flip = (option) => onValueChange(value.includes(option) ? value.filter((each) => each !== option) : [...value, option]);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger id={id} role="combobox">{value.join(", ") || "Select toppings…"}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popup" align="start">
          <Command>
            <Command.Input placeholder="Search…" />
            <Command.List>
              <Command.Empty>Nothing found.</Command.Empty>
              {options.map((option) => (
                <Command.Item key={option} className="item" onSelect={() => flip(option)}>
                  <Tick style={{ opacity: value.includes(option) ? 1 : 0 }} />
                  {option}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Tick(props) {
  return <svg aria-hidden="true" width="12" height="12" {...props}><path d="M1 6l4 4 6-8" fill="none" stroke="currentColor" /></svg>;
}

function Order() {
  const [order, setOrder] = useState({
    text: "", number: "1", select: "", multiselect: [], slider: [50], range: [40, 60], date: "", time: "",
    toggle: true, radio: "Small", upload: null,
  });
  const set = (key) => (value) => setOrder((old) => ({ ...old, [key]: value }));
  const bind = (key) => ({ value: order[key], onValueChange: set(key) });
  const native = (key) => ({ id: key, value: order[key], onChange: (event) => set(key)(event.target.value) });
  async function submit(event) {
    event.preventDefault();
    await save({ ...order, number: Number(order.number), slider: order.slider[0], upload: await attachment(order.upload) });
  }
  return (
    <form className="fields" onSubmit={submit}>
      <Field id="text" label="Name"><input {...native("text")} /></Field>
      <Field id="number" label="Quantity"><input type="number" {...native("number")} /></Field>
      <Field id="country" label="Country">
        <Select.Root {...bind("select")}>
          <Select.Trigger id="country"><Select.Value placeholder="Select a country…" /> <Select.Icon /></Select.Trigger>
          <Select.Portal>
            <Select.Content className="popup">
              <Select.ScrollUpButton>▲</Select.ScrollUpButton>
              <Select.Viewport>
                {COUNTRIES.map((country) => (
                  <Select.Item key={country} value={country} className="item">
                    <Select.ItemText>{country}</Select.ItemText>
                    <Select.ItemIndicator><Tick /></Select.ItemIndicator>
                  </Select.Item>
                ))}
              </Select.Viewport>
              <Select.ScrollDownButton>▼</Select.ScrollDownButton>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      </Field>
      <Field id="toppings" label="Toppings"><MultiSelect id="toppings" options={TOPPINGS} {...bind("multiselect")} /></Field>
      <Field id="spiciness" label="Spiciness">
        <Slider.Root id="spiciness" className="slider" {...bind("slider")}>
          <Track />
          <Slider.Thumb className="thumb" aria-label="Spiciness" />
        </Slider.Root>
      </Field>
      <Field id="price" label="Price range">
        <Slider.Root id="price" className="slider" {...bind("range")}>
          <Track />
          <Slider.Thumb className="thumb" />
          <Slider.Thumb className="thumb" />
        </Slider.Root>
      </Field>
      <Field id="date" label="Delivery date"><input type="date" {...native("date")} /></Field>
      <Field id="time" label="Delivery time"><input type="time" {...native("time")} /></Field>
      <Field id="wrap" label="Gift wrap">
        <Switch.Root id="wrap" className="switch" checked={order.toggle} onCheckedChange={set("toggle")}>
          <Switch.Thumb className="knob" />
        </Switch.Root>
      </Field>
      <Field id="size" label="Size">
        <RadioGroup.Root id="size" aria-labelledby="size-label" {...bind("radio")}>
          {SIZES.map((size) => (
            <div key={size} className="item">
              <RadioGroup.Item id={size} value={size} className="radio"><RadioGroup.Indicator className="dot" /></RadioGroup.Item>
              <label htmlFor={size}>{size}</label>
            </div>
          ))}
        </RadioGroup.Root>
      </Field>
      <Field id="file" label="Attachment">
        <input id="file" type="file" onChange={(event) => set("upload")(event.target.files[0])} />
      </Field>
      <button type="submit">Save</button>
    </form>
  );
}

createRoot(app).render(<Order />);
