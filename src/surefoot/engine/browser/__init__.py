"""The browser with its sessions and tabs, which outlive the connection and the drivers behind them."""
