create table registrations ("show" VARCHAR, "edition" VARCHAR, "edition_year" SMALLINT, "registration_id" VARCHAR, "registration_key" BIGINT, "source_file" VARCHAR, "source_line" INTEGER, "badge_id" VARCHAR, "first_name" VARCHAR, "last_name" VARCHAR, "full_name" VARCHAR, "email" VARCHAR, "phone" VARCHAR, "company" VARCHAR, "job_title" VARCHAR, "city" VARCHAR, "postcode" VARCHAR, "country" VARCHAR, "attendee_type" VARCHAR, "seniority" VARCHAR, "status" VARCHAR, "has_consent" BOOLEAN, "is_cancelled" BOOLEAN, "is_checked_in" BOOLEAN, "registered_at" TIMESTAMP, "checked_in_at" TIMESTAMP, "extras" VARCHAR[], "given_key" VARCHAR, "middle_key" VARCHAR, "surname_key" VARCHAR, "phone_key" VARCHAR, "company_key" VARCHAR, "title_key" VARCHAR, "function_key" VARCHAR, "city_key" VARCHAR, "postcode_key" VARCHAR, "country_key" VARCHAR, "extra_keys" VARCHAR[]);
insert into registrations values
('expo', '2024', 2024, 'A0', 6679349246783015661, 'expo/2024/registrations.csv', 2, null, 'Ansa', 'Quillon', null, 'ansa.quillon@firm0.example', null, 'Firm Aworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'ansa', null, 'quillon', null, 'firm aworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2024', 2024, 'A1', 3615259936875471068, 'expo/2024/registrations.csv', 3, null, 'Brice', 'Ravndal', null, 'brice.ravndal@firm1.example', null, 'Firm Bworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'brice', null, 'ravndal', null, 'firm bworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2024', 2024, 'A2', 7093446153203306463, 'expo/2024/registrations.csv', 4, null, 'Corin', 'Stroud', null, 'corin.stroud@firm2.example', null, 'Firm Cworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'corin', null, 'stroud', null, 'firm cworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2024', 2024, 'A3', 4963968960302984608, 'expo/2024/registrations.csv', 5, null, 'Dagny', 'Tennick', null, 'dagny.tennick@firm3.example', null, 'Firm Dworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'dagny', null, 'tennick', null, 'firm dworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2024', 2024, 'A4', 1080123975459370692, 'expo/2024/registrations.csv', 6, null, 'Elmo', 'Ulvan', null, 'elmo.ulvan@firm4.example', null, 'Firm Eworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'elmo', null, 'ulvan', null, 'firm eworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2024', 2024, 'A5', 130705928834178481, 'expo/2024/registrations.csv', 7, null, 'Fenna', 'Vantong', null, 'fenna.vantong@firm5.example', null, 'Firm Fworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'fenna', null, 'vantong', null, 'firm fworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R0', 6359358897011813635, 'expo/2025/registrations.csv', 2, null, 'Ansa', 'Quillon', null, 'ansa.quillon@firm0.example', null, 'Firm Aworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'ansa', null, 'quillon', null, 'firm aworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R1', 8321283969132937692, 'expo/2025/registrations.csv', 3, null, 'Brice', 'Ravndal', null, 'brice.ravndal@firm1.example', null, 'Firm Bworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'brice', null, 'ravndal', null, 'firm bworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R2', 2101006079954150987, 'expo/2025/registrations.csv', 4, null, 'Corin', 'Stroud', null, 'corin.stroud@firm2.example', null, 'Firm Cworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'corin', null, 'stroud', null, 'firm cworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R3', 5170725517379744369, 'expo/2025/registrations.csv', 5, null, 'Dagny', 'Tennick', null, 'dagny.tennick@firm3.example', null, 'Firm Dworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'dagny', null, 'tennick', null, 'firm dworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R4', 6257461777585892228, 'expo/2025/registrations.csv', 6, null, 'Elmo', 'Ulvan', null, 'elmo.ulvan@firm4.example', null, 'Firm Eworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'elmo', null, 'ulvan', null, 'firm eworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R5', 4554400530216258655, 'expo/2025/registrations.csv', 7, null, 'Fenna', 'Vantong', null, 'fenna.vantong@firm5.example', null, 'Firm Fworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'fenna', null, 'vantong', null, 'firm fworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R6', 6896680330799630756, 'expo/2025/registrations.csv', 8, null, 'Goran', 'Wexford', null, 'goran.wexford@firm6.example', null, 'Firm Gworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'goran', null, 'wexford', null, 'firm gworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R7', 616840796398657270, 'expo/2025/registrations.csv', 9, null, 'Hedda', 'Yarrow', null, 'hedda.yarrow@firm0.example', null, 'Firm Aworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'hedda', null, 'yarrow', null, 'firm aworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R8', 5930232540815210290, 'expo/2025/registrations.csv', 10, null, 'Ilan', 'Zeller', null, 'ilan.zeller@firm1.example', null, 'Firm Bworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'ilan', null, 'zeller', null, 'firm bworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'R9', 1834889460248439296, 'expo/2025/registrations.csv', 11, null, 'Jovi', 'Abbink', null, 'jovi.abbink@firm2.example', null, 'Firm Cworth', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'jovi', null, 'abbink', null, 'firm cworth', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'T1', 6035940470795455703, 'expo/2025/registrations.csv', 12, null, 'Ivo', 'Marsh', null, 'ivo.marsh@harbour.example', null, 'Harbour', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'ivo', null, 'marsh', null, 'harbour', 'buyer', 'buyer', null, null, null, null),
('expo', '2025', 2025, 'T2', 6360491766173336269, 'expo/2025/registrations.csv', 13, null, 'Ivo', 'Marsh', null, 'ivo.marsh2@harbour.example', null, 'Harbour', 'Buyer', null, null, null, null, null, null, null, False, null, null, null, null, 'ivo', null, 'marsh', null, 'harbour', 'buyer', 'buyer', null, null, null, null);
create table scans ("show" VARCHAR, "edition" VARCHAR, "edition_year" SMALLINT, "exhibitor" VARCHAR, "scan_id" VARCHAR, "scan_key" BIGINT, "source_file" VARCHAR, "source_line" INTEGER, "badge_id" VARCHAR, "first_name" VARCHAR, "last_name" VARCHAR, "full_name" VARCHAR, "email" VARCHAR, "phone" VARCHAR, "company" VARCHAR, "job_title" VARCHAR, "city" VARCHAR, "postcode" VARCHAR, "country" VARCHAR, "scanned_at" TIMESTAMP, "given_key" VARCHAR, "middle_key" VARCHAR, "surname_key" VARCHAR, "phone_key" VARCHAR, "company_key" VARCHAR, "title_key" VARCHAR, "function_key" VARCHAR, "city_key" VARCHAR, "postcode_key" VARCHAR, "country_key" VARCHAR);
insert into scans values
('expo', '2025', 2025, 'stand', 'S0', 6645119749823872796, 'expo/2025/scans/stand.csv', 2, null, 'Ansa', 'Quillon', null, 'ansa.quillon@firm0.example', null, 'Firm Aworth', 'Buyer', null, null, null, null, 'ansa', null, 'quillon', null, 'firm aworth', 'buyer', 'buyer', null, null, null),
('expo', '2025', 2025, 'stand', 'S1', 7114922646866810949, 'expo/2025/scans/stand.csv', 3, null, 'Brice', 'Ravndal', null, 'brice.ravndal@firm1.example', null, 'Firm Bworth', 'Buyer', null, null, null, null, 'brice', null, 'ravndal', null, 'firm bworth', 'buyer', 'buyer', null, null, null),
('expo', '2025', 2025, 'stand', 'S2', 9190830435223956757, 'expo/2025/scans/stand.csv', 4, null, 'Corin', 'Stroud', null, 'corin.stroud@firm2.example', null, 'Firm Cworth', 'Buyer', null, null, null, null, 'corin', null, 'stroud', null, 'firm cworth', 'buyer', 'buyer', null, null, null);
create table registration_people ("show" VARCHAR, "edition" VARCHAR, "registration_id" VARCHAR, "registration_key" BIGINT, "person_id" VARCHAR, "stint_key" BIGINT, "has_own_email" BOOLEAN, "has_own_phone" BOOLEAN);
insert into registration_people values
('expo', '2024', 'A0', 6679349246783015661, 'P71D24ED22153', 6359358897011813635, True, False),
('expo', '2024', 'A1', 3615259936875471068, 'P31068F180B71', 7093446153203306463, True, False),
('expo', '2024', 'A2', 7093446153203306463, 'P31068F180B71', 7093446153203306463, True, False),
('expo', '2024', 'A3', 4963968960302984608, 'P5C4EE560A72E', 5170725517379744369, True, False),
('expo', '2024', 'A4', 1080123975459370692, 'P8304FB53D42E', 6257461777585892228, True, False),
('expo', '2024', 'A5', 130705928834178481, 'PB3FC61318FDA', 4554400530216258655, True, False),
('expo', '2025', 'R0', 6359358897011813635, 'P71D24ED22153', 6359358897011813635, True, False),
('expo', '2025', 'R1', 8321283969132937692, 'P31068F180B71', 7093446153203306463, True, False),
('expo', '2025', 'R2', 2101006079954150987, 'P31068F180B71', 7093446153203306463, True, False),
('expo', '2025', 'R3', 5170725517379744369, 'P5C4EE560A72E', 5170725517379744369, True, False),
('expo', '2025', 'R4', 6257461777585892228, 'P8304FB53D42E', 6257461777585892228, True, False),
('expo', '2025', 'R5', 4554400530216258655, 'PB3FC61318FDA', 4554400530216258655, True, False),
('expo', '2025', 'R6', 6896680330799630756, 'P1E8B5F2C5EA7', 6896680330799630756, True, False),
('expo', '2025', 'R7', 616840796398657270, 'PC2332D376CA7', 616840796398657270, True, False),
('expo', '2025', 'R8', 5930232540815210290, 'P645E8F275EC7', 5930232540815210290, True, False),
('expo', '2025', 'R9', 1834889460248439296, 'PA301F8BA3FDB', 1834889460248439296, True, False),
('expo', '2025', 'T1', 6035940470795455703, 'P246A9BAF8BDC', 6035940470795455703, True, False),
('expo', '2025', 'T2', 6360491766173336269, 'P315C7F79DE55', 6360491766173336269, True, False);
create table person_redirects ("old_person_id" VARCHAR, "person_id" VARCHAR);
insert into person_redirects values
('P3C838E067480', 'P31068F180B71');
create table rejected_rows ("show" VARCHAR, "edition" VARCHAR, "source_file" VARCHAR, "source_line" INTEGER, "reason" VARCHAR);
insert into rejected_rows values
('expo', '2025', 'expo/2025/registrations.csv', 16, 'erased on request'),
('expo', '2025', 'expo/2025/registrations.csv', 15, 'erased on request'),
('expo', '2025', 'expo/2025/registrations.csv', 14, 'erased on request');
create table source_files ("show" VARCHAR, "edition" VARCHAR, "source_file" VARCHAR, "kind" VARCHAR, "exhibitor" VARCHAR, "rows_read" INTEGER, "rows_accepted" INTEGER, "rows_rejected" INTEGER, "columns_read" VARCHAR, "columns_ignored" VARCHAR, "note" VARCHAR);
insert into source_files values
('expo', '2024', 'expo/2024/registrations.csv', 'registrations', null, 6, 6, 0, 'Registration ID -> registration_id, First Name -> first_name, Last Name -> last_name, Email -> email, Company -> company, Job Title -> job_title', null, null),
('expo', '2025', 'expo/2025/registrations.csv', 'registrations', null, 15, 12, 3, 'Registration ID -> registration_id, First Name -> first_name, Last Name -> last_name, Email -> email, Company -> company, Job Title -> job_title', null, null),
('expo', '2025', 'expo/2025/scans/stand.csv', 'scans', 'stand', 3, 3, 0, 'Scan ID -> scan_id, First Name -> first_name, Last Name -> last_name, Email -> email, Company -> company, Job Title -> job_title', null, null);
create table scan_matches ("show" VARCHAR, "edition" VARCHAR, "exhibitor" VARCHAR, "scan_id" VARCHAR, "scan_key" BIGINT, "person_id" VARCHAR, "registration_key" BIGINT, "match_probability" DOUBLE, "status" VARCHAR);
insert into scan_matches values
('expo', '2025', 'stand', 'S0', 6645119749823872796, 'P71D24ED22153', 6359358897011813635, '0.9999999999889717', 'matched'),
('expo', '2025', 'stand', 'S1', 7114922646866810949, 'P31068F180B71', 2101006079954150987, '0.9999999999558868', 'matched'),
('expo', '2025', 'stand', 'S2', 9190830435223956757, 'P31068F180B71', 2101006079954150987, '0.9999999999558868', 'matched');
create table people ("person_id" VARCHAR, "email" VARCHAR, "email_from" BIGINT);
insert into people values
('P71D24ED22153', 'ansa.quillon@firm0.example', 6359358897011813635),
('P1E8B5F2C5EA7', 'goran.wexford@firm6.example', 6896680330799630756),
('P645E8F275EC7', 'ilan.zeller@firm1.example', 5930232540815210290),
('P246A9BAF8BDC', 'ivo.marsh@harbour.example', 6035940470795455703),
('P31068F180B71', 'corin.stroud@firm2.example', 2101006079954150987),
('P5C4EE560A72E', 'dagny.tennick@firm3.example', 5170725517379744369),
('P8304FB53D42E', 'elmo.ulvan@firm4.example', 6257461777585892228),
('PB3FC61318FDA', 'fenna.vantong@firm5.example', 4554400530216258655),
('PC2332D376CA7', 'hedda.yarrow@firm0.example', 616840796398657270),
('PA301F8BA3FDB', 'jovi.abbink@firm2.example', 1834889460248439296),
('P315C7F79DE55', 'ivo.marsh2@harbour.example', 6360491766173336269);
create table run_info ("version" VARCHAR, "data_folder" VARCHAR, "settings" VARCHAR, "merge_at" DOUBLE, "review_at" DOUBLE, "built_at" TIMESTAMP, "stray_files" VARCHAR[]);
insert into run_info values
('0.1.0', '/data', '{"columns":{},"extra":{},"dates":{"order":null},"model":{"merge_at":0.85,"review_at":0.2,"m_from":"em"},"schedule":{"cron":"0 2 * * *","timezone":"UTC","settle_seconds":30},"segments":{}}', '0.85', '0.2', '2027-01-04 16:19:28', '[]');
