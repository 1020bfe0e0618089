import { useEffect, useState } from "react";
import { request } from "./api";
import { price } from "./money";
import type { Product } from "./types";
import "./Products.css";

export function Products({ onAdd }: { onAdd: (product: Product) => void }) {
  const [products, setProducts] = useState<Product[]>();
  const [failed, setFailed] = useState(false);

  function load() {
    setFailed(false);
    request<Product[]>("GET", "/products")
      .then(setProducts)
      .catch(() => setFailed(true));
  }

  useEffect(load, []);

  return (
    <section className="catalogue">
      <h1>Our teas</h1>
      {failed ? (
        <div role="alert">
          <p className="error">We could not load the teas.</p>
          <button onClick={load}>Try again</button>
        </div>
      ) : !products ? (
        <p>Loading teas…</p>
      ) : (
        <ul className="products">
          {products.map((product) => (
            <li key={product.id} className="product">
              <h2>{product.name}</h2>
              {product.sale && <span className="badge">Sale</span>}
              <p>{product.description}</p>
              <p>{price(product.cents)}</p>
              <button className="primary" onClick={() => onAdd(product)}>
                Add to cart
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
