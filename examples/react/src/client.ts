import { createClient } from "president-client";

// The first call makes a guest, who is known again at every later launch.
export const client = createClient("http://localhost:8080", { guest: localStorage });
