-- The help desk's tables, its views and its sample rows.

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  cpf TEXT UNIQUE NOT NULL,
  email TEXT UNIQUE NOT NULL,
  card_token TEXT NOT NULL
);

CREATE TABLE orders (
  id TEXT PRIMARY KEY,
  customer INTEGER NOT NULL REFERENCES customers,
  item TEXT NOT NULL,
  cents INTEGER NOT NULL,
  cost_cents INTEGER NOT NULL,
  status TEXT NOT NULL
);

CREATE TABLE protocols (
  number INTEGER PRIMARY KEY,
  subject TEXT NOT NULL,
  detail TEXT NOT NULL
);

CREATE TABLE invoices (
  id TEXT PRIMARY KEY,
  customer INTEGER NOT NULL REFERENCES customers,
  issued TEXT NOT NULL,
  cents INTEGER NOT NULL,
  paid INTEGER NOT NULL
);

CREATE TABLE tickets (
  id TEXT PRIMARY KEY,
  customer INTEGER NOT NULL REFERENCES customers,
  open INTEGER NOT NULL,
  visit_date TEXT,
  visit_cep TEXT
);

-- All that a reader can see. Card tokens and costs are in no view.
CREATE VIEW desk_customers AS SELECT id, name, cpf, email FROM customers;
CREATE VIEW desk_orders AS SELECT id, customer, item, cents, status FROM orders;
CREATE VIEW desk_invoices AS SELECT id, customer, issued, cents, paid FROM invoices;
CREATE VIEW desk_tickets AS SELECT id, customer, open FROM tickets;

-- Made up. Two customers share a name, which is why no tool finds one by it.
INSERT INTO customers VALUES
  (1, 'Ana Souza', '52998224725', 'ana@example.com', 'tok_a1'),
  (2, 'Ana Souza', '11144477735', 'ana.souza@example.org', 'tok_b2'),
  (3, 'João Lima', '39053344705', 'joao@example.com', 'tok_c3');
INSERT INTO orders VALUES
  ('ORD-000017', 1, 'Wi-Fi 6 router', 34990, 21000, 'delivered'),
  ('ORD-000018', 1, 'Mesh extender', 19990, 12000, 'in_transit'),
  ('ORD-000019', 2, 'Network cable, 20 m', 4990, 1500, 'cancelled'),
  ('ORD-000020', 3, 'TV box', 27990, 16000, 'delivered');
INSERT INTO tickets VALUES
  ('TKT-000301', 1, 1, NULL, NULL),
  ('TKT-000302', 2, 0, NULL, NULL),
  ('TKT-000303', 3, 1, NULL, NULL);
