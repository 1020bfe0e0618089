import IMask from "imask";
import { render } from "../shell.js";

render(
  `<p><label for="phone">Phone</label> <input id="phone"></p>
   <p><label for="card">Card number</label> <input id="card"></p>
   <p><label for="amount">Amount</label> <input id="amount"></p>`,
  () => ({ phone: phone.unmaskedValue, card: card.unmaskedValue, amount: amount.typedValue }),
);
const phone = IMask(document.getElementById("phone"), { mask: "(000) 000-0000", lazy: false });
const card = IMask(document.getElementById("card"), { mask: "0000 0000 0000 0000" });
const amount = IMask(document.getElementById("amount"), { mask: Number, radix: ".", thousandsSeparator: "," });
