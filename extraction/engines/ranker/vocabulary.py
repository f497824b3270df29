"""Words that business documents use for the same thing, so that a label is understood before anything is confirmed.

All are written without case or accents. English, German, French, Spanish, Portuguese, Italian and Dutch are covered,
with a few words of other languages; elsewhere a label still matches its own words.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words(
    "a an the of on in at is are was were what which who whom when where how does do did this that it its s or and "
    "for by with has have much many document full shown stated printed given "
    "der die das des den dem ein eine ist wie wer wann welche welcher und oder "
    "le la les l d du de un une est quel quelle qui et ou el los las del es cual que y o da dos qual e il di het een"
)

NUMBER = _words("number no nr num nbr # № nummer numero n id nº 番号 번호 号码 编号")
DATE = _words(
    "date dated dates datum vom data fecha tanggal tarikh 日付 発行日 注文日 発注日 請求日 納品日 納期 "
    "날짜 일자 발행일 주문일 납기일 日期"
)
TOTAL = _words(
    "total totals ttl gross grand payable gesamt gesamtbetrag brutto bruttobetrag bruttosumme endbetrag "
    "rechnungsbetrag rechnungssumme ttc totale totaal jumlah payer pagar pagare betalen "
    "合計 総額 請求金額 총액 합계 合计 总计"
)
GROSS = _words("gross grand brutto ttc lordo bruto")
AMOUNT = _words("amount amt sum betrag summe montant importe valor importo bedrag 金額 금액 金额")
NET = _words(
    "net nett subtotal sub excl excluding exclusive netto nettobetrag nettosumme zwischensumme ohne hors ht "
    "sous imponibile imponible subtotaal 小計 税抜 소계 공급가액 小计"
)
TAX = _words(
    "tax vat gst sst hst mwst ust umsatzsteuer mehrwertsteuer steuer steuerbetrag tva taxe taxes iva imposto impuesto "
    "btw pajak ppn 消費税 税額 부가세 세액 税额"
)
START = _words(
    "start starts starting joined begin begins beginning commence commencement from beginn von debut inicio desde"
)
END = _words("end ends ending until through thru expiry expiration expires ende bis fin fim hasta")
SELLER = _words(
    "seller supplier vendor issuer issued company merchant shop store business bank provider verkaufer lieferant "
    "rechnungssteller firma vendeur fournisseur vendedor proveedor fornecedor emitente empresa fornitore leverancier "
    "employer arbeitgeber employeur empleador empregador werkgever insurer 発注先 仕入先 請求元 공급자 거래처 供应商"
)
BUYER = _words(
    "buyer customer client purchaser recipient billed sold kaufer kunde empfanger rechnungsempfanger acheteur "
    "destinataire comprador cliente klant holder inhaber titular titulaire intestatario 顧客 請求先 고객 客户"
)
ADDRESS = _words("address addr adresse anschrift direccion domicilio endereco morada indirizzo adres alamat 住所 주소")
STREET_NAME = _words("street road strasse rue calle rua logradouro straat")
NAME = _words("name nom nombre nome naam nama 名前 氏名 성명 姓名")
PARTY = _words("party parties between among partei parteien zwischen partie entre parte partes tra tussen")
AND = _words("and und et y e en")
OF = _words("of de du do da di von van")
NAME_LINKS = _words("de del della der den des di do dos da das du la le van von ter ten bin al y upon")
LAW = _words("law laws jurisdiction governs governed governing construed recht gerichtsstand droit loi ley lei foro")
TITLE = _words("title titel titre titulo titolo")
INSTRUMENT = _words(
    "agreement contract deed lease licence license amendment addendum memorandum "
    "vertrag vereinbarung contrat accord contrato acuerdo contratto accordo overeenkomst"
)
DURATION = _words("term duration last lasts period expire expires terminate laufzeit dauer duree plazo prazo durata")

SYNONYMS = (
    NUMBER,
    DATE,
    TOTAL,
    AMOUNT,
    NET,
    TAX,
    START,
    END,
    SELLER,
    BUYER,
    ADDRESS,
    STREET_NAME,
    NAME,
    PARTY,
    LAW,
    DURATION,
    _words("invoice inv bill rechnung facture factura fatura fattura factuur 請求 청구 发票"),
    _words("receipt rcpt quittung beleg kassenbon recu ticket recibo ricevuta 領収書 영수증"),
    _words("order po bestellung bestell auftrag commande pedido encomenda ordine bestel 注文 発注 주문 발주 订单"),
    _words("contract agreement vertrag contrat contrato contratto overeenkomst"),
    _words(
        "due fallig falligkeit zahlbar echeance vencimiento vencimento scadenza vervaldatum limite deadline 期限 기한"
    ),
    _words("effective entered made wirksam effet vigencia"),
    _words(
        "delivery delivered shipped lieferung liefer livraison entrega consegna levering lever aflever livrer "
        "納期 納品 납기 납품 交货"
    ),
    _words("account acct 口座 계좌 konto compte cuenta conta conto rekening"),
    _words("balance saldo kontostand solde"),
    _words("opening previous brought start beginning anfang alter ancien anterior"),
    _words("closing carried new end ending neuer nouveau final"),
    _words("currency wahrung devise moneda moeda valuta"),
    _words("phone telephone tel mobile telefon telefono telefone telefoon 電話 전화 电话"),
    _words("email mail courriel correo"),
    _words("birth born dob geburt geboren naissance nacimiento nascimento nascita"),
    _words("first given forename vorname prenom voornaam"),
    _words("job occupation position role profession beruf profesion profissao professione beroep"),
    _words("last surname family nachname familienname apellido sobrenome cognome achternaam"),
    _words("area flache superficie surface oppervlakte"),
    _words("private privative privativa privativo privada privado privata"),
    _words("common shared comum comun gemeinschaft gemeenschappelijk"),
    _words("reference ref referenz zeichen referencia riferimento kenmerk"),
    _words(
        "quantity qty count pcs menge anzahl stuck quantite qte cantidad cant quantidade qtd quantita aantal 数量 수량"
    ),
    _words(
        "description item items article product particulars details narrative beschreibung bezeichnung artikel "
        "produkt leistung verwendungszweck designation libelle descripcion concepto descricao descrizione "
        "omschrijving 品名 摘要 품명"
    ),
    _words("price rate preis prix precio preco prezzo prijs harga"),
    _words("unit each einzelpreis stuckpreis unitaire unitario 単価 단가 单价"),
    _words("debit debits withdrawal withdrawals soll belastung cargo debito"),
    _words("credit credits deposit deposits haben gutschrift abono credito"),
    _words("payment pay paid zahlung paiement reglement pago pagamento betaling 支払 결제 지불 付款"),
    _words("terms conditions bedingungen modalites condiciones condicoes condizioni voorwaarden termijn 条件 조건"),
    _words("contact attention attn ansprechpartner interlocuteur contacto contato contatto 担当 담당 联系人"),
    _words("issue issued emission emis emision emitida emissao emissione ausgestellt 発行 발행"),
    _words("employee staff payroll personnel mitarbeiter salarie empleado funcionario dipendente werknemer"),
    _words("department dept division abteilung departamento reparto afdeling 部署 부서"),
    _words("manager supervisor report reports reporting vorgesetzter responsable"),
    _words("doctor physician clinician arzt medecin medico arts"),
    _words("sample specimen probe echantillon muestra amostra campione"),
    _words("city town municipality stadt ort ville commune ciudad municipio cidade citta comune plaats"),
    _words(
        "owner owners proprietor eigentumer proprietaire propietario propietaria proprietario proprietaria "
        "proprietarios eigenaar"
    ),
    _words("sex gender geschlecht sexe sexo sesso geslacht"),
    _words("salary wage wages income remuneration gehalt lohn salaire salario stipendio salaris"),
    _words("note notes remarks comments bemerkung remarques observaciones observacoes opmerkingen 備考 비고"),
    _words("bic swift"),
    _words("code sku codigo codice artikelnr artikelnummer 品番 품번"),
    _words("discount rabatt skonto remise descuento desconto sconto korting diskon"),
)

OTHER_AMOUNTS = (
    NET
    | TAX
    | _words(
        "base basis basisbetrag taxable "
        "cash change tendered tender paid discount disc savings saving rounding before qty "
        "quantity items item price rate commission shipping deposit bar ruckgeld gegeben rabatt skonto remise rendu "
        "preis prix precio preco prezzo especes troco cambio tunai kembali"
    )
)
"""What an amount is called when it is not the one that a label with none of these words asks for."""
OTHER_DATES = _words(
    "due print printed delivery expires expiry birth modified revised revision received fallig lieferung liefer"
)
OTHER_CODES = _words(
    "tel phone fax mobile page box vat tax gst iban bic account customer alt alternative telefon kunden client"
)
INCLUDING = _words("incl including inclusive with after inkl inklusive payer pagar pagare betalen")
EXCLUDING = _words("excl excluding exclusive without before ohne exkl hors sin sem senza zonder")

ORGANISATION = _words(
    "inc incorporated corp corporation co company llc llp lp ltd limited plc pty pte gmbh ag kg ohg ug se sa sas sarl "
    "srl spa sl lda ltda bv nv ab oy aps sdn bhd pt kk group holdings partners enterprise enterprises trading bank "
    "associates association 株式会社 주식회사 주 有限公司"
)
JOINED_FIRMS = _words("株式会社 有限会社 合同会社 有限公司")
"""These are written in one word with the firm's name."""
STREET = _words(
    "street st road rd avenue ave lane ln drive dr boulevard blvd way square court suite floor level unit lot block "
    "building box park estate industrial strasse str weg platz allee gasse postfach rue chemin place cedex calle "
    "avenida av plaza rua praca alameda travessa via viale piazza straat laan jalan jln"
)
TERRITORY = _words("state commonwealth province republic kingdom laws law staat etat estado stato")
CONTACT = _words("tel telephone phone fax email mail www http https com reg registration vat gst tax id iban telefon")
DOCUMENT = _words("letter document issue notice report statement brief schreiben lettre courrier carta lettera")
"""A date that is named after one of these is the document's own."""
LABELS = frozenset().union(*SYNONYMS, CONTACT) - ORGANISATION
"""A line of only these words is a label, even one that no field asks for."""
HEADING = _words(
    "invoice receipt statement bill order copy page welcome thank thanks rechnung facture factura seite "
    "dear gentlemen ladies sirs geehrte geehrter"
)
