import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import { render } from "../shell.js";

const chosen = (picker) => picker.selectedDates.map((date) => flatpickr.formatDate(date, "Y-m-d"))[0] ?? null;

render(
  `<p><label for="arrival">Arrival</label> <input id="arrival"></p>
   <p><label for="departure">Departure</label> <input id="departure"></p>`,
  () => ({ arrival: chosen(arrival), departure: chosen(departure) }),
);
// By default the input is read-only, and only the calendar sets it.
const arrival = flatpickr("#arrival", { defaultDate: "2030-03-10" });
const departure = flatpickr("#departure", { allowInput: true });
