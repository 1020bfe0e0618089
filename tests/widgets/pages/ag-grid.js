import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { COUNTRIES, render } from "../shell.js";

ModuleRegistry.registerModules([AllCommunityModule]);

const rowData = Array.from({ length: 2000 }, (_, index) => ({
  order: `Order ${index + 1}`,
  country: COUNTRIES[(index + 1) % COUNTRIES.length],
  quantity: (((index + 1) * 37) % 101) + 1,
}));
const edits = {};

render(`<div id="grid" style="height: 500px"></div>`, () => ({
  selected: grid.getSelectedRows().map((row) => row.order),
  edits,
}));
const grid = createGrid(document.getElementById("grid"), {
  rowData,
  columnDefs: [{ field: "order" }, { field: "country" }, { field: "quantity", editable: true }],
  defaultColDef: { filter: true, floatingFilter: true },
  rowSelection: { mode: "multiRow" },
  onCellValueChanged: ({ data }) => (edits[data.order] = data.quantity),
});
