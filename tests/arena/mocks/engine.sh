# A tic-tac-toe engine that takes the first free cell, unless told to misbehave.
#
#   sh engine.sh PROTOCOL [VICE [N]]
#
# With N, the vice shows only at the Nth `go` of each process. Every line heard is appended to `heard`,
# and the id of every process started to `pids`.
protocol=$1 vice=$2 when=$3
searches=0 score='cp 7'
echo $$ >>pids

first_free() {
    for move in a1 b1 c1 a2 b2 c2 a3 b3 c3; do
        case "$position " in *"$move "*) ;; *) return ;; esac
    done
}

misbehave() {
    case $vice in
    crash) echo 'out of cheese' >&2; exit 3 ;;
    flood) exec yes info string spam ;;
    endless-line) exec tr '\0' x </dev/zero ;;
    illegal) move=z9 ;;
    no-move) move='(none)' ;;
    twice) echo "bestmove $move" ;;
    boastful) score='mate 1 exact' ;;
    tardy) sleep 0.1 ;;
    slow) sleep 0.3 ;;
    noisy) head -c 300000 /dev/zero >&2; printf '\377\376 junk\r\n\n' ;;
    hang)
        # Deaf to polite signals and to the end of its input, with a child of its own.
        trap '' INT TERM HUP PIPE
        sleep 1000 &
        echo $! >>pids
        : >hanging
        wait
        ;;
    esac
}

while read -r line; do
    echo "$line" >>heard
    case $protocol:$line in
    uci:uci) printf 'id name Mock\noption name UCI_Variant type combo default chess var chess var tictactoe\nuciok\n' ;;
    ugi:ugi) printf 'id name Mock\nugiok\n' ;;
    *:isready) echo readyok ;;
    *:position*) position=$line ;;
    *:go*)
        searches=$((searches + 1))
        first_free
        [ "$protocol" = uci ] && move=P@$move
        [ "${when:-$searches}" = $searches ] && misbehave
        printf 'info depth 1 score %s\nbestmove %s\n' "$score" "$move"
        ;;
    *:quit) exit ;;
    esac
done
