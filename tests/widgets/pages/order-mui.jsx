import Autocomplete from "@mui/material/Autocomplete";
import Box from "@mui/material/Box";
import Button from "@mui/material/Button";
import FormControl from "@mui/material/FormControl";
import FormControlLabel from "@mui/material/FormControlLabel";
import FormLabel from "@mui/material/FormLabel";
import InputLabel from "@mui/material/InputLabel";
import MenuItem from "@mui/material/MenuItem";
import Radio from "@mui/material/Radio";
import RadioGroup from "@mui/material/RadioGroup";
import Select from "@mui/material/Select";
import Slider from "@mui/material/Slider";
import Stack from "@mui/material/Stack";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import Typography from "@mui/material/Typography";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { TimePicker } from "@mui/x-date-pickers/TimePicker";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, attachment, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";

const VISUALLY_HIDDEN = { clipPath: "inset(50%)", height: 1, width: 1, overflow: "hidden", position: "absolute", bottom: 0, left: 0 };

function Order() {
  const [text, setText] = useState("");
  const [number, setNumber] = useState("1");
  const [select, setSelect] = useState("");
  const [multiselect, setMultiselect] = useState([]);
  const [slider, setSlider] = useState(50);
  const [range, setRange] = useState([40, 60]);
  const [date, setDate] = useState(null);
  const [time, setTime] = useState(null);
  const [toggle, setToggle] = useState(true);
  const [radio, setRadio] = useState("Small");
  const [file, setFile] = useState(null);
  const submit = async () =>
    save({
      text, number: Number(number), select, multiselect, slider, range, toggle, radio,
      date: date?.format("YYYY-MM-DD") ?? null,
      time: time?.format("HH:mm") ?? null,
      upload: await attachment(file),
    });
  return (
    <Stack spacing={2} sx={{ width: 400 }}>
      <TextField label="Name" value={text} onChange={(event) => setText(event.target.value)} />
      <TextField label="Quantity" type="number" value={number} onChange={(event) => setNumber(event.target.value)} />
      <FormControl>
        <InputLabel id="country-label">Country</InputLabel>
        <Select labelId="country-label" label="Country" value={select} onChange={(event) => setSelect(event.target.value)}>
          {COUNTRIES.map((country) => <MenuItem key={country} value={country}>{country}</MenuItem>)}
        </Select>
      </FormControl>
      <Autocomplete
        multiple
        options={TOPPINGS}
        value={multiselect}
        onChange={(_, value) => setMultiselect(value)}
        renderInput={(params) => <TextField {...params} label="Toppings" />}
      />
      <Box>
        <Typography id="spiciness-label" gutterBottom>Spiciness</Typography>
        <Slider aria-labelledby="spiciness-label" valueLabelDisplay="auto" value={slider} onChange={(_, value) => setSlider(value)} />
      </Box>
      <Box>
        <Typography gutterBottom>Price range</Typography>
        <Slider getAriaLabel={() => "Price range"} valueLabelDisplay="auto" value={range} onChange={(_, value) => setRange(value)} />
      </Box>
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Delivery date" value={date} onChange={setDate} />
        <TimePicker label="Delivery time" value={time} onChange={setTime} />
      </LocalizationProvider>
      <FormControlLabel label="Gift wrap" control={<Switch checked={toggle} onChange={(event) => setToggle(event.target.checked)} />} />
      <FormControl>
        <FormLabel id="size-label">Size</FormLabel>
        <RadioGroup row aria-labelledby="size-label" value={radio} onChange={(event) => setRadio(event.target.value)}>
          {SIZES.map((size) => <FormControlLabel key={size} value={size} label={size} control={<Radio />} />)}
        </RadioGroup>
      </FormControl>
      <Button component="label" role={undefined} tabIndex={-1} variant="outlined">
        Attachment
        <input type="file" style={VISUALLY_HIDDEN} onChange={(event) => setFile(event.target.files[0])} />
      </Button>
      {file && <Typography>{file.name}</Typography>}
      <Button variant="contained" onClick={submit}>Save</Button>
    </Stack>
  );
}

createRoot(app).render(<Order />);
