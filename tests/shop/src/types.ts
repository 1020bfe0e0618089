export type Product = { id: number; name: string; description: string; cents: number; sale: boolean };
export type Line = { product: Product; quantity: number };
