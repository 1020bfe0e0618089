import "./Footer.css";

export function Footer() {
  return (
    <footer>
      <p className="small-print">Prices include VAT. Every packet holds 100 g.</p>
    </footer>
  );
}
