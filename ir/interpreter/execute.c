// The instruction loop. A frame holds a value for each instruction of its function, and running an instruction
// fills in its own. Calls push frames on the machine's stack and not on ours, so the loop recurses only when
// a library calls back.
#include "ir/assembly.h"
#include "ir/fold.h"
#include "ir/interpreter/machine.h"
#include "ir/vectors.h"

enum { F80_BYTES = 10 };

static uint64_t word_operand(const Frame *frame, const Inst *inst, uint32_t index) {
    return (uint64_t)operand(frame, inst, index).low;
}

static IrValue pointer_value(const void *pointer) { return (IrValue){(intptr_t)pointer, 0}; }

static inline void count(Machine *machine, const Frame *frame, const Inst *inst) {
    const Interpretation *request = machine->request;
    if (request->instruction_limit && machine->result.instructions == request->instruction_limit) {
        machine->result.is_over_limit = true;
        stop(machine, "stopped at the limit of %llu instructions", (unsigned long long)request->instruction_limit);
    }
    machine->result.instructions++;
    machine->result.by_op[inst->op]++;
    if (request->observer.on_instruction)
        request->observer.on_instruction(frame->code->fn, inst, request->observer.context);
}

// ---- Memory

static void *push(Machine *machine, uint64_t size, uint64_t align) {
    char *start = as_pointer(align_up((uintptr_t)machine->stack_top, align));
    if (start > machine->stack_end || size > (uint64_t)(machine->stack_end - start))
        stop(machine, "the stack overflows");
    machine->stack_top = start + size;
    return start;
}

void report_access(const Machine *machine, uint64_t address, uint64_t size, const void *new_bytes) {
    const RunObserver *observer = &machine->request->observer;
    const Frame *frame = machine->frame;
    if (!observer->on_access || !size) return;
    observer->on_access(&(MemoryAccess){frame->code->fn, frame->inst, address, size, as_pointer(address), new_bytes},
                        observer->context);
}

static unsigned stored_size(IrType type) { return type == IR_F80 ? F80_BYTES : ir_size(type); }

// The usual sizes are spelled out, so that each becomes one move.
static void copy_scalar(void *to, const void *from, IrType type) {
    switch (ir_size(type)) {
    case 1: memcpy(to, from, 1); break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    default: memcpy(to, from, stored_size(type));
    }
}

static IrValue read_value(const void *memory, IrType type) {
    IrValue value = {0};
    copy_scalar(&value, memory, type);
    return value_from_bits(type, (uint64_t)value.low, value.high);
}

static void store(const Machine *machine, uint64_t address, IrType type, IrValue value) {
    report_access(machine, address, stored_size(type), &value);
    copy_scalar(as_pointer(address), &value, type);
}

static void copy_memory(const Machine *machine, uint64_t to, uint64_t from, uint64_t size) {
    report_access(machine, from, size, NULL);
    report_access(machine, to, size, as_pointer(from));
    if (size) memmove(as_pointer(to), as_pointer(from), size);
}

static void fill_memory(Machine *machine, uint64_t to, uint8_t byte, uint64_t size) {
    if (!size) return;
    if (machine->request->observer.on_access) {
        vec_reserve(&machine->arena, &machine->filling, size);
        report_access(machine, to, size, memset(machine->filling.items, byte, size));
    }
    memset(as_pointer(to), byte, size);
}

// ---- Calls

// How far the arguments have been used. It is also exactly System V's va_list.
typedef struct {
    uint32_t general_offset, vector_offset;
    char *stack;
    Arguments *registers;
} ArgumentList;

static ArgumentList first_argument(Arguments *arguments) {
    return (ArgumentList){0, offsetof(Arguments, vector), arguments->stack, arguments};
}

static char *next_argument(ArgumentList *list, const Parameter *parameter) {
    bool is_integer = ir_is_integer(parameter->type), is_memory = parameter->byval_size || parameter->type == IR_F80;
    uint32_t *offset = is_integer ? &list->general_offset : &list->vector_offset;
    if (!is_memory && *offset < (is_integer ? offsetof(Arguments, vector) : offsetof(Arguments, stack))) {
        char *place = (char *)list->registers + *offset;
        *offset += is_integer ? sizeof(uint64_t) : sizeof(IrValue);
        return place;
    }
    uint64_t size = parameter->byval_size ? parameter->byval_size : ir_size(parameter->type);
    char *place =
        as_pointer(align_up((uintptr_t)list->stack, MAX(parameter->byval_size ? parameter->byval_align : size, 1)));
    list->stack = place + align_up(size, sizeof(uint64_t));
    return place;
}

static Arguments *pass_arguments(Machine *machine, const Frame *frame, const Inst *call) {
    Arguments *arguments = push(machine, sizeof(Arguments), sizeof(IrValue));
    arguments->stack = push(machine, 0, sizeof(IrValue));
    ArgumentList list = first_argument(arguments);
    for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
        const Parameter *parameter = &call->signature->parameters[i];
        char *place = next_argument(&list, parameter);
        push(machine, (uint64_t)(list.stack - machine->stack_top), 1);
        IrValue value = operand(frame, call, i + 1);
        if (parameter->byval_size)
            memcpy(place, as_pointer((uint64_t)value.low), parameter->byval_size);
        else
            copy_scalar(place, &value, ir_is_integer(parameter->type) ? IR_I64 : parameter->type);
    }
    return arguments;
}

static void start_variadic(const Frame *frame, void *memory) {
    const Signature *signature = frame->code->fn->signature;
    ArgumentList list = first_argument(frame->arguments);
    for (uint32_t i = 0; i < signature->parameter_count; i++) next_argument(&list, &signature->parameters[i]);
    memcpy(memory, &list, sizeof list);
}

static void enter(Machine *machine, const Code *code, Arguments *arguments, Frame *caller, char *stack_on_return) {
    const Function *fn = code->fn;
    Frame *frame = push(machine, sizeof(Frame) + size_of_values(code), sizeof(IrValue));
    *frame = (Frame){caller, code, entry_block(fn)->first, arguments, stack_on_return};
    ArgumentList list = first_argument(arguments);
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
        const Parameter *parameter = &fn->signature->parameters[i];
        char *place = next_argument(&list, parameter);
        frame->values[fn->params[i]->id] =
            parameter->byval_size ? pointer_value(place) : read_value(place, parameter->type);
    }
    for_each(slot, fn->slots)
        if ((*slot)->use_count)
            frame->values[(*slot)->id] = pointer_value(push(machine, MAX((*slot)->size, 1), MAX((*slot)->align, 1)));
    machine->frame = frame;
}

static IrValue *result_register(const Results *results, const Signature *signature, uint32_t index) {
    bool is_integer = ir_is_integer(signature->results[index]);
    bool is_second = index && ir_is_integer(signature->results[0]) == is_integer;
    if (signature->results[index] == IR_F80) return (IrValue *)&results->x87[index];
    return (IrValue *)(is_integer ? &results->general[is_second] : &results->vector[is_second]);
}

void finish_call(Machine *machine, const Results *results) {
    Frame *frame = machine->frame;
    const Inst *call = frame->inst, *second = call->next;
    if (call->type) frame->values[call->id] = read_value(result_register(results, call->signature, 0), call->type);
    if (second->op == OP_SECOND)
        frame->values[second->id] = read_value(result_register(results, call->signature, 1), second->type);
    frame->inst = call->next;
}

// Null for an address outside the program.
static const Code *code_at(const Machine *machine, uint64_t address) {
    uint64_t offset = address - (uintptr_t)machine->codes;
    return offset < machine->code_count * sizeof(Code) && offset % sizeof(Code) == 0 ? as_pointer(address) : NULL;
}

static void call(Machine *machine, Frame *frame, const Inst *inst) {
    char *stack = machine->stack_top;
    uint64_t address = word_operand(frame, inst, 0);
    const Code *code = code_at(machine, address);
    Arguments *arguments = pass_arguments(machine, frame, inst);
    if (code && code->fn) {
        enter(machine, code, arguments, frame, stack);
        return;
    }
    Results results = {0};
    if (code && code->service) {
        machine->stack_top = stack; // setjmp must see the stack as it is between instructions
        code->service(machine, arguments);
    } else {
        results =
            call_native(machine, address, inst->signature, arguments, (size_t)(machine->stack_top - arguments->stack));
    }
    machine->stack_top = stack;
    finish_call(machine, &results);
}

static Results leave(Machine *machine, const Frame *frame, const Inst *ret) {
    Results results = {0};
    for (uint32_t i = 0; i < ret->arg_count; i++)
        *result_register(&results, frame->code->fn->signature, i) = operand(frame, ret, i);
    machine->frame = frame->caller;
    machine->stack_top = frame->stack_on_return;
    return results;
}

// ---- Branches

// The phis of a block all read their operands before any of them takes its value.
static void follow_edge(Machine *machine, Frame *frame, uint32_t successor) {
    const Edge *edge = &frame->inst->block->succs.items[successor];
    char *stack = machine->stack_top;
    IrValue *incoming = push(machine, 0, sizeof(IrValue));
    const Inst *inst = edge->block->first;
    for (const Inst *phi = inst; phi->op == OP_PHI; phi = phi->next) {
        *(IrValue *)push(machine, sizeof(IrValue), 1) = operand(frame, phi, edge->index);
        if (is_wide_vector(phi->type))
            *(IrValue *)push(machine, sizeof(IrValue), 1) = upper_half(frame, phi, edge->index);
    }
    for (; inst->op == OP_PHI; inst = inst->next) {
        count(machine, frame, inst);
        frame->values[inst->id] = *incoming++;
        if (is_wide_vector(inst->type)) frame->values[frame->code->fn->id_count + inst->id] = *incoming++;
    }
    machine->stack_top = stack;
    frame->inst = inst;
}

static uint32_t labelled_successor(Machine *machine, const Block *from, uint64_t address) {
    const Code *code = code_at(machine, address);
    if (!code || !code->block || !code->block->preds.count || pred(code->block, 0) != from)
        stop(machine, "a computed goto leads to no label of its function");
    return code->block->preds.items[0].index;
}

// ---- The loop

// Where an asm has no instructions, an output is the input that shares its register, if there is one.
static IrValue assembly_output(Machine *machine, const Frame *frame, const Inst *inst) {
    const Inst *source = inst->op == OP_OUTPUT ? arg(inst, 0) : inst;
    if (source->assembly->text->length) stop(machine, "cannot interpret an asm that has instructions");
    uint32_t input = input_tied_to(source->assembly, output_index(inst));
    if (input < source->arg_count) return operand(frame, source, input);
    if (inst->type && source->assembly->outputs.items[output_index(inst)].constraint == IN_NAMED_REGISTER)
        stop(machine, "cannot interpret an asm that reads a register: the interpreter has none");
    return (IrValue){0};
}

// The interpreter has one thread.
static IrValue update_atomically(Machine *machine, const Frame *frame, const Inst *inst) {
    uint64_t address = word_operand(frame, inst, 0);
    IrValue old = read_value(as_pointer(address), inst->type), value = operand(frame, inst, 1);
    if (inst->op == OP_SWAP_IF) value = old.low == value.low ? operand(frame, inst, 2) : old;
    if (inst->op != OP_SWAP_IF && inst->op != OP_SWAP)
        evaluate_operation(fetching_operation(inst->op), inst->type, inst->type, old, value, &value);
    store(machine, address, inst->type, value);
    return old;
}

// Any instruction that goes on to the next one.
static inline void run_straight(Machine *machine, Frame *frame, const Inst *inst) {
    IrValue *result = &frame->values[inst->id];
    IrValue first = inst->arg_count ? operand(frame, inst, 0) : (IrValue){0};
    IrValue second = inst->arg_count > 1 ? operand(frame, inst, 1) : (IrValue){0};
    uint64_t address = (uint64_t)first.low;
    switch (inst->op) {
    case OP_SELECT: *result = first.low ? second : operand(frame, inst, 2); break;
    case OP_FMA: *result = evaluate_fma(inst->type, first, second, operand(frame, inst, 2)); break;
    case OP_LOAD:
        report_access(machine, address, stored_size(inst->type), NULL);
        *result = read_value(as_pointer(address), inst->type);
        break;
    case OP_STORE: store(machine, address, arg(inst, 1)->type, second); break;
    case OP_MEMCPY: copy_memory(machine, address, (uint64_t)second.low, word_operand(frame, inst, 2)); break;
    case OP_MEMSET: fill_memory(machine, address, (uint8_t)second.low, word_operand(frame, inst, 2)); break;
    case OP_ALLOCA: *result = pointer_value(push(machine, (uint64_t)first.low, sizeof(IrValue))); break;
    case OP_STACK_SAVE: *result = pointer_value(machine->stack_top); break;
    case OP_STACK_RESTORE: machine->stack_top = as_pointer(address); break;
    case OP_VA_START: start_variadic(frame, as_pointer(address)); break;
    case OP_MACHINE: stop(machine, "cannot interpret the machine's instruction '%s'", arg(inst, 0)->symbol->name->text);
    case OP_FRAME_ADDRESS: stop(machine, "cannot interpret 'frame_address': the interpreter has no machine frames");
    case OP_ASM:
    case OP_OUTPUT: *result = assembly_output(machine, frame, inst); break;
    case OP_IS_CONSTANT:
    case OP_OBJECT_SIZE: *result = (IrValue){answer_if_unknown(inst), 0}; break;
    case OP_SECOND: // finish_call has set it
    case OP_SLOT_BEGIN:
    case OP_SLOT_END:
    case OP_BARRIER: break;
    default:
        if (op_has(inst->op, IS_ATOMIC))
            *result = update_atomically(machine, frame, inst);
        else if (!evaluate_inst(inst, first, second, result))
            stop(machine, second.low ? "a division overflows" : "division by zero");
    }
    frame->inst = inst->next;
}

// It stays out of its caller, whose setjmp would keep its variables out of registers.
__attribute__((noinline)) static Results run_until_return(Machine *machine) {
    for (;;) {
        Frame *frame = machine->frame;
        const Inst *inst = frame->inst;
        if (!is_slot_marker(inst)) count(machine, frame, inst);
        if (frame->code->has_vectors && run_on_vectors(machine, frame, inst)) continue;
        switch (inst->op) {
        case OP_JUMP: follow_edge(machine, frame, 0); break;
        case OP_BR:
        case OP_SWITCH: follow_edge(machine, frame, successor_for(inst, operand(frame, inst, 0).low)); break;
        case OP_INDIRECT:
            follow_edge(machine, frame, labelled_successor(machine, inst->block, word_operand(frame, inst, 0)));
            break;
        case OP_CALL: call(machine, frame, inst); break;
        case OP_RET: {
            Results results = leave(machine, frame, inst);
            if (!machine->frame) return results;
            finish_call(machine, &results);
            break;
        }
        case OP_TRAP: stop(machine, "the program traps");
        case OP_UNREACHABLE: stop(machine, "the program has reached code that is marked unreachable");
        default: run_straight(machine, frame, inst);
        }
    }
}

Results run_function(Machine *machine, const Code *code, Arguments *arguments) {
    Frame *outer_frame = machine->frame;
    jmp_buf loop, *outer_loop = machine->loop;
    enter(machine, code, arguments, NULL, machine->stack_top);
    setjmp(loop); // the program's longjmp comes back here, having set the frame to go on with
    machine->loop = &loop;
    Results results = run_until_return(machine);
    machine->frame = outer_frame;
    machine->loop = outer_loop;
    return results;
}

int call_address(Machine *machine, uint64_t address, Arguments *arguments) {
    const Code *code = code_at(machine, address);
    Results results = code && code->fn ? run_function(machine, code, arguments)
                                       : call_native(machine, address, &(Signature){0}, arguments, 0);
    return (int)results.general[0].low;
}
