import { Button, DatePicker, Form, Input, InputNumber, Radio, Select, Slider, Switch, TimePicker, Upload } from "antd";
import { createRoot } from "react-dom/client";
import { app, attachment, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";

const INITIAL = { text: "", number: 1, select: null, multiselect: [], slider: 50, range: [40, 60], toggle: false, radio: "Small" };

const options = (values) => values.map((value) => ({ value, label: value }));
const submit = async ({ date, time, upload, ...plain }) =>
  save({
    ...plain,
    date: date?.format("YYYY-MM-DD") ?? null,
    time: time?.format("HH:mm") ?? null,
    upload: await attachment(upload?.[0]?.originFileObj),
  });

createRoot(app).render(
  <Form name="order" labelCol={{ span: 6 }} style={{ maxWidth: 600 }} initialValues={INITIAL} onFinish={submit}>
    <Form.Item label="Name" name="text"><Input /></Form.Item>
    <Form.Item label="Quantity" name="number"><InputNumber min={0} /></Form.Item>
    <Form.Item label="Country" name="select"><Select options={options(COUNTRIES)} /></Form.Item>
    <Form.Item label="Toppings" name="multiselect"><Select mode="multiple" options={options(TOPPINGS)} /></Form.Item>
    <Form.Item label="Spiciness" name="slider"><Slider /></Form.Item>
    <Form.Item label="Price range" name="range"><Slider range /></Form.Item>
    <Form.Item label="Delivery date" name="date"><DatePicker /></Form.Item>
    <Form.Item label="Delivery time" name="time"><TimePicker /></Form.Item>
    <Form.Item label="Gift wrap" name="toggle" valuePropName="checked"><Switch /></Form.Item>
    <Form.Item label="Size" name="radio"><Radio.Group options={SIZES} /></Form.Item>
    <Form.Item label="Attachment" name="upload" valuePropName="fileList" getValueFromEvent={(event) => event.fileList}>
      <Upload maxCount={1} beforeUpload={() => false}><Button>Click to upload</Button></Upload>
    </Form.Item>
    <Form.Item label={null}><Button type="primary" htmlType="submit">Save</Button></Form.Item>
  </Form>,
);
