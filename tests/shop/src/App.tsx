import { useEffect, useState } from "react";
import { Account } from "./Account";
import { Cart } from "./Cart";
import { Checkout } from "./Checkout";
import { Footer } from "./Footer";
import { Link } from "./Link";
import { Offer } from "./Offer";
import { Perks } from "./Perks";
import { Products } from "./Products";
import type { Line, Product } from "./types";

export function App() {
  const [path, setPath] = useState(location.pathname);
  const [lines, setLines] = useState<Line[]>(() => JSON.parse(localStorage.getItem("cart") ?? "[]"));

  useEffect(() => {
    const update = () => setPath(location.pathname);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);

  useEffect(() => {
    localStorage.setItem("cart", JSON.stringify(lines));
  }, [lines]);

  function add(product: Product) {
    setLines((lines) =>
      lines.some((line) => line.product.id === product.id)
        ? lines.map((line) => (line.product.id === product.id ? { ...line, quantity: line.quantity + 1 } : line))
        : [...lines, { product, quantity: 1 }],
    );
  }

  const packets = lines.reduce((sum, line) => sum + line.quantity, 0);

  return (
    <>
      <header>
        <nav>
          <Link to="/" className="brand">
            Leaf &amp; Kettle
          </Link>
          <Link to="/cart">Cart ({packets})</Link>
        </nav>
        <Account />
      </header>
      <main>
        {path === "/cart" ? (
          <Cart lines={lines} packets={packets} onChange={setLines} />
        ) : path === "/checkout" ? (
          <Checkout lines={lines} onOrdered={() => setLines([])} />
        ) : (
          <>
            <Offer />
            <Perks />
            <Products onAdd={add} />
          </>
        )}
      </main>
      <Footer />
    </>
  );
}
