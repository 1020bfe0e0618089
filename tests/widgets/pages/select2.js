import $ from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { COUNTRIES, render, TOPPINGS } from "../shell.js";

const options = (values) => values.map((value) => `<option>${value}</option>`).join("");

render(
  `<p><label for="country">Country</label> <select id="country"><option></option>${options(COUNTRIES)}</select></p>
   <p><label for="toppings">Toppings</label> <select id="toppings" multiple>${options(TOPPINGS)}</select></p>`,
  () => ({ country: $("#country").val(), toppings: $("#toppings").val() }),
);
select2(window, $);
$("#country").select2({ width: "300px", placeholder: "Choose a country" });
$("#toppings").select2({ width: "300px" });
