"""From an error log to the recipes that may cure it. It reads logs of any size, as a stream."""
