// The board has faults on purpose. docs/check-your-app.md finds and mends them.
const board = document.querySelector("#board");

function column(tickets, status) {
  const count = tickets.filter((ticket) => ticket.status === status).length;
  const paragraph = document.createElement("p");
  paragraph.textContent = `${count} ${status.toLowerCase()}`;
  return paragraph;
}

async function load() {
  const response = await fetch("/api/tickets");
  const tickets = await response.json();
  board.replaceChildren(...["Open", "Stale", "Closed"].map((status) => column(tickets, status)));
}

load();
