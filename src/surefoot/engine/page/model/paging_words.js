// What the controls of a pager are called, in many languages. A word only nominates a control: what it does decides.

const THINGS = String.raw`(?: \d+)?(?: (?:page|results?|rows?|items?|records?|entries|posts?|data|\p{L}{3,12}s))?(?: of \p{L}+s)?`;
const ASIDE = String.raw`(?: ?\(.*\))?`;

/** @param {string} english @param {string} stems */
const inAnyLanguage = (english, stems) =>
  new RegExp(`^(?:(?:go to |show )?(?:the )?(?:${english})${THINGS}${ASIDE}$|(?=.{1,30}$).*(?:${stems}))`, "iu");

export const FORWARD = inAnyLanguage(
  "next|older",
  "^weiter$|^vor$|nächste|ältere|suivant|siguiente|seguinte|próxim|successiv|^avanti|volgende|neste|næste|nästa|næsta|" +
    "seuraava|järgmine|następn|^dalej|další|ďalš|naslednj|sljedeć|sledeć|következő|următ|sonraki|ileri|nākam|^kitas|" +
    "следующ|далее|впер[её]д|наступн|далі|следващ|επόμεν|הבא|التالي|بعدی|अगला|ถัดไป|tiếp|berikut|selanjut|seterus|" +
    "次|下一|下页|后页|다음",
);

export const BACK = inAnyLanguage(
  "prev|previous|newer",
  "^zurück$|vorherige|vorige|neuere|précédent|anterior|precedent|^indietro|forrige|föregående|fyrri|edellinen|" +
    "eelmine|poprzedn|předchoz|predchádz|prejšnj|prethodn|előző|önceki|iepriekš|ankstesn|предыдущ|назад|попередн|" +
    "предишн|προηγούμεν|הקודם|السابق|قبلی|पिछला|ก่อนหน้า|trước|sebelum|前|上一|上页|이전",
);

export const FIRST = inAnyLanguage(
  "first|newest",
  "^erste|^anfang|premi[eè]r|primer|primeir|^prima|eerste|første|första|ensimmäi|pierwsz|první|перв|最初|先頭|首页|第一|처음",
);

export const LAST = inAnyLanguage(
  "last|oldest",
  "^letzte|^ende$|derni[eè]r|[uú]ltim|laatste|siste|sidste|sista|viimei|ostatni|poslední|последн|最後|末页|尾页|마지막",
);

export const MORE = inAnyLanguage(
  String.raw`(?:(?:load|show|view|see|fetch)(?: \d+)? )?more|load (?:next|older)`,
  "^mehr( laden| anzeigen)?$|^weitere|(charger|voir|afficher) plus|plus de résultats|(cargar|ver|mostrar) más|" +
    "(carregar|ver|mostrar) mais|(carica|mostra) (altr|di più)|meer (laden|tonen|weergeven)|(laad|toon) meer|" +
    "(vis|last|last inn|indlæs|visa|ladda) (mer|fler)|(näytä|lataa) lisää|(pokaż|załaduj|wczytaj) więcej|" +
    "(načíst|zobrazit) (více|další)|továbbiak|mai mult|daha fazla|(показать|загрузить) (ещ[её]|больше)|" +
    "(показати|завантажити) (ще|більше)|περισσότερ|עוד|المزيد|بیشتر|और (देखें|दिखाएं)|เพิ่มเติม|(xem|tải) thêm|" +
    "lebih banyak|もっと|さらに|更多|더 ?보기",
);

/** A "Next" of something other than a list. */
export const OTHER_SEQUENCES = /\b(step|slide|question|chapter|day|week|month|year)s?\b/i;
export const PAGE = /pag[ei]|pág|seite|sid[ae]|sivu|stron|strán|стран|ページ|页|頁|페이지/i;

/** The names of icons, and the signs that stand for them. */
export const POINTS_FORWARD =
  /^[›>»→⟩❯▶▸►⏭|\s]+$|(chevron|angle|arrow|caret|navigate)[-_ ]?(double[-_ ])?(right|next|forward)/i;
export const POINTS_BACK =
  /^[‹<«←⟨❮◀◂◄⏮|\s]+$|(chevron|angle|arrow|caret|navigate)[-_ ]?(double[-_ ])?(left|before|back)/i;
