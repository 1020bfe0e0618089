import { useEffect, useState } from "react";
import { request } from "./api";
import { forgetToken, getToken, saveToken } from "./token";

type Customer = { name: string };

export function Account() {
  // Undefined until the server has said whose the stored token is.
  const [customer, setCustomer] = useState<Customer | null | undefined>(getToken() ? undefined : null);

  useEffect(() => {
    if (getToken()) request<Customer>("GET", "/me").then(setCustomer, () => setCustomer(null));
  }, []);

  async function signIn() {
    const { token } = await request<{ token: string }>("POST", "/session");
    saveToken(token);
    setCustomer(await request<Customer>("GET", "/me"));
  }

  async function signOut() {
    await request("DELETE", "/session");
    forgetToken();
    setCustomer(null);
  }

  return (
    <div className="account">
      {customer === null && <button onClick={signIn}>Sign in</button>}
      {customer && (
        <>
          <span>Hello, {customer.name}</span>
          <button onClick={signOut}>Sign out</button>
        </>
      )}
    </div>
  );
}
