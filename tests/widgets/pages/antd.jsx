import { Button, DatePicker, Form, Select } from "antd";
import { createRoot } from "react-dom/client";
import { app, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";

const options = (values) => values.map((value) => ({ value, label: value }));
const submit = ({ size = null, country = null, toppings = [], date }) =>
  save({ size, country, toppings, date: date?.format("YYYY-MM-DD") ?? null });

createRoot(app).render(
  <Form layout="vertical" style={{ width: 300 }} onFinish={submit}>
    <Form.Item label="Size" name="size"><Select options={options(SIZES)} /></Form.Item>
    <Form.Item label="Country" name="country"><Select showSearch options={options(COUNTRIES)} /></Form.Item>
    <Form.Item label="Toppings" name="toppings"><Select mode="multiple" options={options(TOPPINGS)} /></Form.Item>
    <Form.Item label="Delivery date" name="date"><DatePicker /></Form.Item>
    <Button type="primary" htmlType="submit">Save</Button>
  </Form>,
);
