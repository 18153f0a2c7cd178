# A Gomocup brain that gives fixed answers to SWAP2BOARD, and then fills row ROW from the left. With `owners` it wants
# each stone as in BOARD and otherwise takes the board for empty, as Rapfi does. Every line heard is appended to `heard`.
#
#   sh swapper.sh ROW OFFER ANSWER_TO_3 ANSWER_TO_5 [owners]
cr=$(printf '\r')
while read -r line; do
    # The protocol ends each line with CRLF. Only the greeting in all protocols may lack it.
    case $line in *"$cr" | uci | ugi | isready) line=${line%"$cr"} ;; *) echo "no CRLF after $line" >&2; exit 1 ;; esac
    echo "$line" >>heard
    case $line in
    ABOUT) echo 'name="Swapper"' ;;
    START* | RESTART) column=0; echo OK ;;
    INFO*) ;;
    SWAP2BOARD | BOARD) board=$line stones=0 ;;
    TURN* | BEGIN | DONE)
        case $line:$board:$stones in
        DONE:SWAP2BOARD:0) echo "$2" ;;
        DONE:SWAP2BOARD:3) echo "$3" ;;
        DONE:SWAP2BOARD:5) echo "$4" ;;
        *) echo "$column,$1"; column=$((column + 1)) ;;
        esac
        ;;
    *,*,*) if [ "$board" = BOARD ] || [ -n "$5" ]; then stones=$((stones + 1)); else echo 'ERROR expected x,y'; fi ;;
    *,*) if [ -z "$5" ]; then stones=$((stones + 1)); else echo 'ERROR no colour'; fi ;;
    END) exit ;;
    *) echo UNKNOWN ;;
    esac
done
