import Autocomplete from "@mui/material/Autocomplete";
import Button from "@mui/material/Button";
import FormControl from "@mui/material/FormControl";
import InputLabel from "@mui/material/InputLabel";
import MenuItem from "@mui/material/MenuItem";
import Select from "@mui/material/Select";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { app, COUNTRIES, save, SIZES } from "../shell.js";

function Form() {
  const [size, setSize] = useState("");
  const [country, setCountry] = useState(null);
  const [date, setDate] = useState(null);
  return (
    <div className="fields">
      <FormControl sx={{ width: 300 }}>
        <InputLabel id="size-label">Size</InputLabel>
        <Select labelId="size-label" label="Size" value={size} onChange={(event) => setSize(event.target.value)}>
          {SIZES.map((size) => <MenuItem key={size} value={size}>{size}</MenuItem>)}
        </Select>
      </FormControl>
      <Autocomplete
        sx={{ width: 300 }}
        options={COUNTRIES}
        value={country}
        onChange={(_, value) => setCountry(value)}
        renderInput={(params) => <TextField {...params} label="Country" />}
      />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Delivery date" value={date} onChange={setDate} />
      </LocalizationProvider>
      <Button variant="contained" onClick={() => save({ size, country, date: date?.format("YYYY-MM-DD") ?? null })}>
        Save
      </Button>
    </div>
  );
}

createRoot(app).render(<Form />);
