import { useEffect, useState } from "react";
import { request } from "./api";
import "./Offer.css";

type Wording = { title: string; text: string };

const FALLBACK = { title: "Good tea, by post", text: "Picked this year, and packed this week." };

export function Offer() {
  const [offer, setOffer] = useState<Wording>();

  useEffect(() => {
    request<Wording>("GET", "/offer").then(setOffer, () => setOffer(FALLBACK));
  }, []);

  if (!offer) return <div className="offer" />;

  return (
    <div className="offer">
      <strong>{offer.title}</strong>
      <p>{offer.text}</p>
    </div>
  );
}
