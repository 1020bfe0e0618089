import { useState, type SubmitEvent } from "react";
import { total } from "./money";
import { placeOrder } from "./orders";
import type { Line } from "./types";

export function Checkout({ lines, onOrdered }: { lines: Line[]; onOrdered: () => void }) {
  const [state, setState] = useState<"editing" | "sending" | "failed">("editing");
  const [number, setNumber] = useState<number>();

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setState("sending");
    try {
      const order = await placeOrder(new FormData(event.currentTarget), lines);
      setNumber(order.number);
      onOrdered();
    } catch (error) {
      console.error("Order failed:", (error as Error).cause ?? error);
      setState("failed");
    }
  }

  if (number) {
    return (
      <section className="narrow">
        <h1>Thank you</h1>
        <p>Order {number} is on its way.</p>
      </section>
    );
  }

  return (
    <form className="narrow" onSubmit={submit}>
      <h1>Checkout</h1>
      <label htmlFor="name">Name</label>
      <input id="name" name="name" autoComplete="name" required />
      <label htmlFor="email">Email</label>
      <input id="email" name="email" type="email" autoComplete="email" required />
      <label htmlFor="address">Address</label>
      <input id="address" name="address" autoComplete="address-line1" required />
      <label htmlFor="postcode">Postcode</label>
      <input id="postcode" name="postcode" autoComplete="postal-code" required />
      <p>{lines.length ? `Total: ${total(lines)}` : "Your cart is empty."}</p>
      <button className="primary" disabled={state === "sending" || !lines.length}>
        Place order
      </button>
      {state === "failed" && (
        <p role="alert" className="error">
          Something went wrong. Please try again.
        </p>
      )}
    </form>
  );
}
