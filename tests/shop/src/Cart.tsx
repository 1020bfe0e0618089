import { useState } from "react";
import { estimateDelivery } from "./delivery";
import { Link } from "./Link";
import { price, total } from "./money";
import type { Line } from "./types";

type Props = { lines: Line[]; packets: number; onChange: (lines: Line[]) => void };

export function Cart({ lines, packets, onChange }: Props) {
  const [estimate, setEstimate] = useState("");

  function remove(index: number) {
    const { id } = lines[index].product;
    onChange(lines.filter((line) => line.product.id !== id));
    setEstimate("");
  }

  return (
    <section className="narrow">
      <h1>Your cart</h1>
      {lines.length === 0 ? (
        <p>Your cart is empty.</p>
      ) : (
        <>
          <ul className="lines">
            {lines.map(({ product, quantity }, index) => (
              <li key={product.id}>
                <span>
                  {quantity} × {product.name}, {price(product.cents * quantity)}
                </span>
                <button onClick={() => remove(index)}>Remove</button>
              </li>
            ))}
          </ul>
          <p>Total: {total(lines)}</p>
          <div className="actions">
            <button onClick={() => setEstimate(estimateDelivery(packets))}>Estimate delivery</button>
            <Link to="/checkout" className="primary">
              Checkout
            </Link>
          </div>
          <p role="status">{estimate}</p>
        </>
      )}
    </section>
  );
}
