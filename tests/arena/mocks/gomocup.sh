# A Gomocup engine that fills row ROW from the left, knows only freestyle, and, as real ones may, drops the
# first line that it hears after each of its moves. Like a brain on Piskvork's template, it clears its board only on
# RESTART; with `stubborn` it lacks that command. Every line heard is appended to `heard`.
#
#   sh gomocup.sh ROW [stubborn]
row=$1
column=0

play() {
    printf 'message thinking, 1,2\r\n%s,%s\r\n' "$column" "$row"
    column=$((column + 1))
    read -r _
}

cr=$(printf '\r')
while read -r line; do
    # The protocol ends each line with CRLF. Only the greeting in all protocols may lack it.
    case $line in *"$cr" | uci | ugi | isready) line=${line%"$cr"} ;; *) echo "no CRLF after $line" >&2; exit 1 ;; esac
    echo "$line" >>heard
    case $line$2 in
    ABOUT*) echo 'name="Rower", version="1"' ;;
    START*) echo OK ;;
    RESTART) column=0; echo ok ;;
    'INFO rule'*) [ "$line" = 'INFO rule 0' ] || echo 'ERROR unknown rule' ;;
    INFO* | BOARD* | *,*,*) ;;
    BEGIN* | TURN* | DONE*) play ;;
    END*) exit ;;
    *) echo "unknown $line" ;;
    esac
done
