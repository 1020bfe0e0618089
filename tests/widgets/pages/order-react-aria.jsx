import { useState } from "react";
import {
  Button, Calendar, CalendarCell, CalendarGrid, DateInput, DatePicker, DateSegment, Dialog, FileTrigger, Form, Group,
  Heading, Input, Label, ListBox, ListBoxItem, NumberField, Popover, RadioButton, RadioField, RadioGroup, Select,
  SelectValue, Slider, SliderOutput, SliderThumb, SliderTrack, SwitchButton, SwitchField, TextField, TimeField,
} from "react-aria-components";
import { createRoot } from "react-dom/client";
import { app, attachment, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";
import "../styles/react-aria.css";

function Picker({ label, options, ...props }) {
  return (
    <Select {...props}>
      <Label>{label}</Label>
      <Button><SelectValue /><span aria-hidden="true"> ▼</span></Button>
      <Popover>
        <ListBox>{options.map((option) => <ListBoxItem key={option} id={option}>{option}</ListBoxItem>)}</ListBox>
      </Popover>
    </Select>
  );
}

function Segments() {
  return <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>;
}

function Order() {
  const [order, setOrder] = useState({
    text: "", number: 1, select: null, multiselect: [], slider: 50, range: [40, 60], date: null, time: null,
    toggle: false, radio: "Small", upload: null,
  });
  const set = (key) => (value) => setOrder((old) => ({ ...old, [key]: value }));
  const bind = (key) => ({ value: order[key], onChange: set(key) });
  async function submit(event) {
    event.preventDefault();
    await save({
      ...order,
      date: order.date?.toString() ?? null,
      time: order.time?.toString().slice(0, 5) ?? null,
      upload: await attachment(order.upload),
    });
  }
  return (
    <Form className="fields" onSubmit={submit}>
      <TextField {...bind("text")}><Label>Name</Label><Input /></TextField>
      <NumberField minValue={0} {...bind("number")}>
        <Label>Quantity</Label>
        <Group><Button slot="decrement">-</Button><Input /><Button slot="increment">+</Button></Group>
      </NumberField>
      <Picker label="Country" options={COUNTRIES} {...bind("select")} />
      <Picker label="Toppings" options={TOPPINGS} selectionMode="multiple" {...bind("multiselect")} />
      <Slider {...bind("slider")}>
        <Label>Spiciness</Label>
        <SliderOutput />
        <SliderTrack><SliderThumb /></SliderTrack>
      </Slider>
      <Slider {...bind("range")}>
        <Label>Price range</Label>
        <SliderOutput />
        <SliderTrack><SliderThumb index={0} aria-label="start" /><SliderThumb index={1} aria-label="end" /></SliderTrack>
      </Slider>
      <DatePicker {...bind("date")}>
        <Label>Delivery date</Label>
        <Group><Segments /><Button>▼</Button></Group>
        <Popover>
          <Dialog>
            <Calendar>
              <header><Button slot="previous">◀</Button><Heading /><Button slot="next">▶</Button></header>
              <CalendarGrid>{(date) => <CalendarCell date={date} />}</CalendarGrid>
            </Calendar>
          </Dialog>
        </Popover>
      </DatePicker>
      <TimeField {...bind("time")}><Label>Delivery time</Label><Segments /></TimeField>
      <SwitchField isSelected={order.toggle} onChange={set("toggle")}>
        <SwitchButton><div className="indicator" />Gift wrap</SwitchButton>
      </SwitchField>
      <RadioGroup {...bind("radio")}>
        <Label>Size</Label>
        {SIZES.map((size) => (
          <RadioField key={size} value={size}><RadioButton><div className="indicator" />{size}</RadioButton></RadioField>
        ))}
      </RadioGroup>
      <div>
        <FileTrigger onSelect={(files) => set("upload")(files[0])}><Button>Attachment</Button></FileTrigger> {order.upload?.name}
      </div>
      <Button type="submit">Save</Button>
    </Form>
  );
}

createRoot(app).render(<Order />);
