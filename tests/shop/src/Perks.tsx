import "./Perks.css";

export function Perks() {
  return (
    <ul className="perks">
      <li>Free delivery over £25</li>
      <li>Compostable packets</li>
      <li>Returns for 30 days</li>
    </ul>
  );
}
