# A Gomocup engine that fills row ROW from the left, knows only freestyle, and, as real ones may, drops the
# first line that it hears after each of its moves. Every line heard is appended to `heard`.
#
#   sh gomocup.sh ROW
row=$1

play() {
    printf 'MESSAGE thinking, 1,2\r\n%s,%s\r\n' "$column" "$row"
    column=$((column + 1))
    read -r _
}

while read -r line; do
    echo "$line" >>heard
    case $line in
    ABOUT) echo 'name="Rower", version="1"' ;;
    START*) column=0; echo OK ;;
    'INFO rule'*) [ "$line" = 'INFO rule 0' ] || echo 'ERROR unknown rule' ;;
    INFO* | BOARD | *,*,*) ;;
    BEGIN | TURN* | DONE) play ;;
    END) exit ;;
    *) echo "UNKNOWN $line" ;;
    esac
done
