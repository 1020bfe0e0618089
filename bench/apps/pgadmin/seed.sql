-- 1,600 shipments in 17 columns, which is more than a screen holds either way.
create table shipments as select
    n as id,
    'S-' || n * 7919 % 100000 as reference,
    (array['Bo Lindqvist', 'Bob Lindquist', 'Ann Okafor', 'Anna Okafor', 'Chen Wei'])[n % 5 + 1] as sender,
    (array['Dara Novak', 'Dara Novack', 'Emil Meyer', 'Emily Meier'])[n % 4 + 1] as recipient,
    (array['Rome', 'Romford', 'Bern', 'Bergen', 'Porto', 'Paris', 'Parma'])[n % 7 + 1] as origin,
    (array['Oslo', 'Tromsø', 'Kraków'])[n % 3 + 1] as destination,
    (array['Aurora', 'Aurora II', 'Borealis'])[n / 7 % 3 + 1] as vessel,
    date '2025-01-01' + n / 5 as booked,
    timestamp '2025-01-03 06:00' + n * interval '317 minutes' as sailed,
    n * 13 % 40 + 1 as crates,
    (n * 131 % 90000 / 10.0)::numeric(7, 1) as kilos,
    (n * 977 % 60000 / 100.0)::numeric(7, 2) as fee,
    (array['EUR', 'NOK'])[n / 3 % 2 + 1] as currency,
    (array['new', 'paid', 'part paid', 'shipped'])[n / 2 % 4 + 1] as status,
    'pier ' || n % 12 + 1 as berth,
    left(md5(n::text), 8) as seal,
    'Checked at gate ' || n % 23 as remark
from generate_series(1, 1600) as n;
alter table shipments add primary key (id);
