import { forgetToken, getToken } from "./token";

export async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  const headers = new Headers();
  const token = getToken();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body) headers.set("Content-Type", "application/json");

  const response = await fetch(`/api${path}`, { method, headers, body: body ? JSON.stringify(body) : undefined });
  if (response.status === 401) forgetToken();
  if (!response.ok) throw new Error(`${method} ${path} failed`, { cause: await response.json().catch(() => null) });
  return response.json();
}
